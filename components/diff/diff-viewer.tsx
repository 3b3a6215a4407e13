"use client";

import { Fragment, type ReactNode, startTransition, useEffect, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";
import type { ChangesView, FileDiffView } from "@/lib/diff/schemas";
import { sendApiRequest } from "../ui/api-request";
import { TextButton } from "../ui/form-controls";
import { useLocalStorage } from "../ui/use-local-storage";
import type { LineAnnotation } from "./file-lines";
import { FileSection } from "./file-section";
import { FileTree } from "./file-tree";
import { INITIAL_DIFF_LINES } from "./initial-diff";
import { useDiffShortcuts } from "./use-diff-shortcuts";
import { type InlineConcernContext, useInlineConcernForms } from "./use-inline-concern-forms";

interface Props {
  files: FileDiffView[];
  /** URL of the current page, ending in `?` or `&`. */
  href: string;
  /** API URL of the full diff, if `files` contains only its initial lines. */
  fullDiffUrl?: string | undefined;
  /** API URL prefix for a file's full text. The encoded path is appended. */
  fileTextUrl?: string | undefined;
  annotations?: LineAnnotation[];
  /** Keys of the files that the user has marked as seen. If undefined, files cannot be marked. */
  seenKeys?: string[] | undefined;
  concernContext?: InlineConcernContext | undefined;
  /** Omits the file tree, toolbar and keyboard shortcuts, for pages that show several diffs. */
  isEmbedded?: boolean;
}

function useFullDiff(url: string | undefined): { allFiles: FileDiffView[] | null; errorMessage: string | null } {
  const [result, setResult] = useState<ReturnType<typeof useFullDiff>>({ allFiles: null, errorMessage: null });
  useEffect(() => {
    if (!url) return;
    void sendApiRequest(url, "GET").then(({ responseBody, errorMessage }) =>
      startTransition(() =>
        setResult({ allFiles: errorMessage ? null : (responseBody as ChangesView).files, errorMessage }),
      ),
    );
  }, [url]);
  return result;
}

/** The browser does not scroll to a fragment whose element is rendered after page load. */
function useScrollToFragment(isLoaded: boolean): string {
  const [targetId, setTargetId] = useState("");
  useEffect(() => {
    const readFragment = (): void => setTargetId(location.hash.slice(1));
    readFragment();
    addEventListener("hashchange", readFragment);
    return () => removeEventListener("hashchange", readFragment);
  }, []);
  useEffect(() => {
    if (isLoaded)
      document.getElementById(targetId)?.scrollIntoView({ block: targetId.includes(":") ? "center" : "start" });
  }, [targetId, isLoaded]);
  return targetId;
}

export function DiffViewer({
  files: initialFiles,
  href,
  fullDiffUrl,
  fileTextUrl,
  annotations = [],
  seenKeys: initialSeenKeys,
  concernContext,
  isEmbedded,
}: Props): ReactNode {
  const { allFiles, errorMessage } = useFullDiff(fullDiffUrl);
  const [files, isLoaded] = [allFiles ?? initialFiles, !fullDiffUrl || allFiles !== null];
  const [isSplit, setSplit] = useLocalStorage<true>("side by side");
  const [seenKeys, setSeenKeys] = useState<ReadonlySet<string>>(new Set(initialSeenKeys));
  const concernForms = useInlineConcernForms(concernContext);
  const targetId = useScrollToFragment(isLoaded);
  const toggleLayout = (): void => setSplit(isSplit ? null : true);
  useDiffShortcuts(!isEmbedded, toggleLayout);

  async function markSeen({ key }: FileDiffView, isSeen: boolean): Promise<void> {
    const updateSeenKeys = (value: boolean): void =>
      setSeenKeys((keys) => new Set(value ? [...keys, key] : [...keys].filter((seenKey) => seenKey !== key)));
    updateSeenKeys(isSeen);
    const method = isSeen ? "POST" : "DELETE";
    if ((await sendApiRequest(buildApiPath(`${method} /account/seen/{key}`, { key }), method, {})).errorMessage)
      updateSeenKeys(!isSeen);
  }

  const allAnnotations = [...annotations, ...concernForms.annotations];
  const annotationsByPath = Map.groupBy(allAnnotations, ({ path }) =>
    files.some((file) => file.path === path) ? path : null,
  );
  let remainingLineCount = INITIAL_DIFF_LINES;
  const sections = files
    .filter(({ lines }) => isLoaded || lines)
    .map((file, index) => {
      const { path, key, lines } = file;
      const eagerRowCount = remainingLineCount;
      remainingLineCount -= lines?.length ?? 0;
      return (
        <FileSection
          // biome-ignore lint/suspicious/noArrayIndexKey: a patch may change one file twice
          key={`${index} ${key}`}
          {...{ file, href, targetId, eagerRowCount }}
          isSplit={Boolean(isSplit)}
          annotations={annotationsByPath.get(path) ?? []}
          fileTextUrl={fileTextUrl && isLoaded ? fileTextUrl + encodeURIComponent(path) : null}
          selectedRanges={concernForms.getSelectedRanges(path)}
          onRaise={concernContext && ((range, extendsLast) => concernForms.openForm(path, range, extendsLast))}
          isSeen={seenKeys.has(key)}
          onSeen={initialSeenKeys && ((isSeen) => markSeen(file, isSeen))}
        />
      );
    });
  if (isEmbedded) return sections;
  return (
    <div data-wide={isSplit ?? undefined} className="space-y-3">
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
        <TextButton label={isSplit ? "Show unified" : "Show side by side"} onClick={toggleLayout} />
        {concernContext && (
          <span className="text-muted">Click a line's number to raise a concern, and Shift-click for more lines.</span>
        )}
        <span className="text-muted max-sm:hidden">
          Press <kbd>?</kbd> for keyboard shortcuts.
        </span>
      </div>
      <div className="max-w-4xl space-y-2 empty:hidden">
        {annotationsByPath.get(null)?.map(({ key, node }) => (
          <Fragment key={key}>{node}</Fragment>
        ))}
      </div>
      {files.length === 0 && <p>No files differ.</p>}
      <div className="gap-4 max-lg:space-y-3 lg:flex lg:items-start">
        {files.length > 1 && <FileTree files={files} seenKeys={seenKeys} annotations={annotations} />}
        <div className="min-w-0 grow space-y-4">
          {sections}
          {!isLoaded && (
            <output className={errorMessage ? "text-bad" : "text-muted"}>
              {errorMessage ? "The rest of the diff failed to load. Reload the page." : "Loading the rest…"}
            </output>
          )}
        </div>
      </div>
    </div>
  );
}
