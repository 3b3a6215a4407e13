"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ReplyView } from "@/lib/api/schemas/review";
import { TRAILER_TAGS } from "@/lib/api/trailer-tags";
import { ApiForm, getFormValues } from "../ui/api-form";
import { sendApiRequest } from "../ui/api-request";
import { FormField } from "../ui/form-controls";
import { ScrollArea } from "../ui/scroll-area";
import { Select, type SelectOption } from "../ui/select";

const PREVIEW_DEBOUNCE_MS = 250;
const RESULT_TABLE_LABELS = { tests: "Tests and probes", benchmarks: "Benchmarks" };

function buildReviewRequest(fields: Record<string, unknown>): object {
  return {
    ...Object.fromEntries(TRAILER_TAGS.map((tag) => [tag, undefined])),
    ...Object.fromEntries(Object.keys(RESULT_TABLE_LABELS).map((name) => [name, name in fields])),
    ...{
      summary: fields.summary,
      version: Number(fields.version),
      trailers: TRAILER_TAGS.filter((tag) => tag in fields),
    },
  };
}

function Checkbox({
  name,
  label,
  defaultChecked,
}: {
  name: string;
  label: string;
  defaultChecked: boolean;
}): ReactNode {
  return (
    <label className="flex items-center gap-1.5 py-1">
      <input type="checkbox" name={name} defaultChecked={defaultChecked} /> {label}
    </label>
  );
}

/** Each change to the series passes a new `versions` array, which refreshes the preview. */
export function ReviewForm({ series, versions }: { series: number; versions: SelectOption[] }): ReactNode {
  const containerRef = useRef<HTMLDivElement>(null);
  const [preview, setPreview] = useState("");
  const path = buildApiPath("POST /series/{series}/reviews", { series });

  useEffect(() => {
    const form = containerRef.current?.querySelector("form");
    if (!form || versions.length === 0) return;
    let latestTimer: number;
    const schedulePreview = (): void => {
      clearTimeout(latestTimer);
      const timer = window.setTimeout(async () => {
        const { responseBody, errorMessage } = await sendApiRequest(
          buildApiPath("POST /series/{series}/reviews/preview", { series }),
          "POST",
          buildReviewRequest(getFormValues(form)),
        );
        if (latestTimer === timer) setPreview(errorMessage ?? (responseBody as ReplyView).text);
      }, PREVIEW_DEBOUNCE_MS);
      latestTimer = timer;
    };
    schedulePreview();
    form.addEventListener("input", schedulePreview);
    return () => {
      form.removeEventListener("input", schedulePreview);
      clearTimeout(latestTimer);
      latestTimer = 0;
    };
  }, [series, versions]);

  return (
    <div ref={containerRef} className="grid items-start gap-5 lg:grid-cols-2">
      <ApiForm
        path={path}
        extraBody={buildReviewRequest}
        submitLabel="Finish the review"
        nextHref={getSeriesHref(series, "review#replies")}
        storageKey={path}
      >
        <Select label="Version" name="version" options={versions} />
        <FormField label="Review summary">
          <textarea name="summary" rows={7} placeholder="Markdown" className="field" />
        </FormField>
        <div className="flex flex-wrap gap-x-4">
          {Object.entries(RESULT_TABLE_LABELS).map(([name, label]) => (
            <Checkbox key={name} name={name} label={label} defaultChecked />
          ))}
          {TRAILER_TAGS.map((tag) => (
            <Checkbox key={tag} name={tag} label={tag} defaultChecked={false} />
          ))}
        </div>
        <p className="text-muted">
          Finishing publishes your drafts in Patchbench and generates a reply for you to send. Patchbench sends no mail.
        </p>
      </ApiForm>
      <ScrollArea label="Preview of the reply" className="box bg-panel">
        <pre className="min-h-24 p-3 text-xs leading-5">{preview.trim() || "The reply is empty so far."}</pre>
      </ScrollArea>
    </div>
  );
}
