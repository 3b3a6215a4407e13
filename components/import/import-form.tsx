"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import { getSeriesHref } from "@/lib/api/page-urls";
import { buildApiPath } from "@/lib/api/paths";
import type { ImportResultView } from "@/lib/api/schemas/series";
import { describeImportResult, mergeImportResults } from "@/lib/presentation/import-results";
import { formatCount, formatFileSize } from "@/lib/util/text";
import { sendApiRequest } from "../ui/api-request";
import { FormField } from "../ui/form-controls";
import { Link } from "../ui/link";
import { StatusText } from "../ui/status-text";

const MAX_VISIBLE_ITEMS = 50;

function ImportResult({ result }: { result: ImportResultView }): ReactNode {
  const warnings = [...result.refused.map(({ file, message }) => `${file}: ${message}`), ...result.warnings];
  return (
    <div className="space-y-1 wrap-anywhere">
      <p>{describeImportResult(result)}</p>
      {result.series.slice(0, MAX_VISIBLE_ITEMS).map(({ id, title, versions }) => (
        <p key={id}>
          <Link href={getSeriesHref(id)}>{title}</Link>{" "}
          <span className="text-muted">{formatCount(versions, "version")}</span>
        </p>
      ))}
      {[...new Set(warnings)].slice(0, MAX_VISIBLE_ITEMS).map((text) => (
        <p key={text}>
          <StatusText summary={{ tone: "warning", text }} wraps />
        </p>
      ))}
    </div>
  );
}

export function ImportForm({ project, hasArchive }: { project: string; hasArchive: boolean }): ReactNode {
  const [progress, setProgress] = useState<string | null>(null);
  const [results, setResults] = useState<ImportResultView[]>([]);
  const [errorMessages, setErrorMessages] = useState<string[]>([]);

  async function handleSubmit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = new FormData(form);
    const [watch, link] = [fields.has("watch"), String(fields.get("link") ?? "").trim()];
    const files = (fields.getAll("files") as File[]).filter(({ name }) => name);
    const newResults: ImportResultView[] = [];
    const newErrors = link || files.length > 0 ? [] : ["Choose a file, or paste a link."];
    const importSource = async (name: string, path: string, body: object): Promise<void> => {
      setProgress(`Importing ${name}`);
      const response = await sendApiRequest(path, "POST", body, (bytes) =>
        setProgress(`Importing ${name}: ${formatFileSize(bytes)}`),
      );
      if (response.errorMessage === null) newResults.push(response.responseBody as ImportResultView);
      else newErrors.push(body instanceof File ? `${name}: ${response.errorMessage}` : response.errorMessage);
    };
    if (link)
      await importSource("the thread", buildApiPath("POST /projects/{project}/links", { project }), { link, watch });
    for (const file of files)
      await importSource(file.name, buildApiPath("POST /projects/{project}/mail", { project, query: { watch } }), file);
    setProgress(null);
    setResults(newResults);
    setErrorMessages(newErrors);
    if (newErrors.length === 0) form.reset();
  }

  return (
    <form method="post" onSubmit={handleSubmit} className="grid grid-cols-1 gap-3">
      <FormField label="A link or a Message-ID">
        <input
          name="link"
          disabled={!hasArchive}
          placeholder={
            hasArchive
              ? "Link to a mail, a Commitfest entry or a Hackorum topic"
              : "The project has no archive to fetch from"
          }
          className="field"
        />
      </FormField>
      <FormField label="Or mbox and .eml files, gzipped or not">
        <input
          name="files"
          type="file"
          multiple
          className="field w-full file:mr-3 file:cursor-pointer file:text-link"
        />
      </FormField>
      <label>
        <input name="watch" type="checkbox" className="mr-2" />
        Build, test and measure these series
      </label>
      <div className="flex items-center gap-3">
        <button type="submit" disabled={progress !== null} className="button">
          Import
        </button>
        <output className="text-muted">{progress}</output>
      </div>
      {errorMessages.map((errorMessage) => (
        <p key={errorMessage} role="alert" className="text-bad wrap-anywhere">
          {errorMessage}
        </p>
      ))}
      {results.length > 0 && <ImportResult result={mergeImportResults(results)} />}
    </form>
  );
}
