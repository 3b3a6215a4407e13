"use client";

import { type ReactNode, useEffect, useState } from "react";
import type { BenchmarkValidationResult } from "@/lib/api/schemas/performance";
import { describeDurationEstimate } from "@/lib/presentation/benchmarks";
import { ApiForm } from "../ui/api-form";
import { sendApiRequest } from "../ui/api-request";
import { Collapsible } from "../ui/collapsible";
import { TextButton } from "../ui/form-controls";
import { Link } from "../ui/link";
import { PreformattedText } from "../ui/preformatted-text";
import { useEditBaseline } from "../ui/use-edit-baseline";
import { useLocalStorage } from "../ui/use-local-storage";
import { clearPersistedFields } from "../ui/use-persisted-fields";
import { type BenchmarkOwner, buildBenchmarkPaths } from "./benchmark-paths";
import { BENCHMARK_TEMPLATES } from "./benchmark-templates";

const VALIDATION_DEBOUNCE_MS = 250;
const MIN_EDITOR_ROWS = 14;

interface Props {
  owner: BenchmarkOwner;
  backHref: string;
  initial?: string;
  replaces?: string;
}

function useBenchmarkValidation(
  checkPath: string,
  source: string,
): Pick<BenchmarkValidationResult, "mistakes" | "estimate"> {
  const [validation, setValidation] = useState<Pick<BenchmarkValidationResult, "mistakes" | "estimate">>({
    mistakes: [],
    estimate: null,
  });
  useEffect(() => {
    let isStale = false;
    const timer = setTimeout(async () => {
      const { responseBody, errorMessage } = await sendApiRequest(checkPath, "POST", { source });
      if (isStale) return;
      setValidation(
        errorMessage
          ? { mistakes: [{ line: null, message: errorMessage }], estimate: null }
          : (responseBody as BenchmarkValidationResult),
      );
    }, VALIDATION_DEBOUNCE_MS);
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [checkPath, source]);
  return validation;
}

export function BenchmarkEditor({ owner, backHref, initial, replaces }: Props): ReactNode {
  const { savePath, checkPath } = buildBenchmarkPaths(owner);
  // A draft generated from a mail has no name yet, so its text identifies it.
  const storageKey = `benchmark ${savePath} ${replaces ?? initial ?? ""}`;
  const [storedSource, setSource] = useLocalStorage<string>(storageKey);
  const [initialSource] = useState(initial);
  const source = storedSource ?? initialSource ?? Object.values(BENCHMARK_TEMPLATES)[0] ?? "";
  const [overwrittenSource, setOverwrittenSource] = useState<string | null>(null);
  const { mistakes: issues, estimate } = useBenchmarkValidation(checkPath, source);
  const { baseline, expected, onConflict } = useEditBaseline(
    replaces && initial,
    storedSource === null ? undefined : storageKey,
  );
  const lineNumbers = source.split("\n").map((_, index) => index + 1);

  function replaceSource(template: string): void {
    if (!Object.values(BENCHMARK_TEMPLATES).includes(source)) setOverwrittenSource(source);
    setSource(template);
  }

  function clearDraft(): void {
    clearPersistedFields(storageKey);
    setSource(null);
  }

  return (
    <ApiForm
      path={savePath}
      extraBody={() => ({ source, replaces: replaces ?? null, edited: expected })}
      onConflict={onConflict}
      submitLabel="Save and measure"
      nextHref={backHref}
      onSuccess={clearDraft}
      secondaryActions={
        <Link href={backHref} onClick={clearDraft}>
          Cancel
        </Link>
      }
    >
      <div className="flex flex-wrap gap-x-4 gap-y-1">
        <span className="text-muted">Templates</span>
        {Object.entries(BENCHMARK_TEMPLATES).map(([name, template]) => (
          <TextButton key={name} label={name} onClick={() => replaceSource(template)} />
        ))}
        {overwrittenSource !== null && (
          <TextButton label="Restore my text" onClick={() => replaceSource(overwrittenSource)} />
        )}
      </div>
      <div className="flex min-w-0 rounded-md border border-muted font-mono text-[13px] leading-5">
        <div aria-hidden className="select-none rounded-l-md bg-panel py-2 text-right text-muted">
          {lineNumbers.map((line) => {
            const hasIssue = issues.some((issue) => issue.line === line);
            return (
              <div
                key={line}
                className={`w-14 whitespace-nowrap px-2 ${hasIssue ? "bg-removed font-bold text-bad" : ""}`}
              >
                {hasIssue && "✗"}
                {line}
              </div>
            );
          })}
        </div>
        <textarea
          aria-label="Benchmark, in TOML"
          aria-invalid={issues.length > 0}
          value={source}
          onChange={({ target }) => setSource(target.value)}
          rows={Math.max(MIN_EDITOR_ROWS, lineNumbers.length + 1)}
          wrap="off"
          spellCheck={false}
          className="min-w-0 grow resize-none overflow-y-hidden p-2"
        />
      </div>
      {initial && replaces && initial !== baseline && (
        <Collapsible label="Someone saved this text while you were editing" isOpen>
          <PreformattedText text={initial} />
        </Collapsible>
      )}
      <output className="grid min-h-5 gap-1">
        {issues.map(({ line, message }) => (
          <span key={message} className="text-bad">
            ✗ {line && `Line ${line}: `}
            {message}
          </span>
        ))}
        {issues.length === 0 && estimate && <span className="text-muted">{describeDurationEstimate(estimate)}</span>}
      </output>
    </ApiForm>
  );
}
