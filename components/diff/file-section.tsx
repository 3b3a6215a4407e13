import type { ReactNode } from "react";
import type { FileDiffView } from "@/lib/diff/schemas";
import { Link } from "../ui/link";
import { getFileElementId } from "./element-ids";
import { FileLines, type FileLinesProps } from "./file-lines";

interface Props extends Omit<FileLinesProps, "lines" | "path"> {
  file: FileDiffView;
  /** URL of the current page, ending in `?` or `&`. */
  href: string;
  isSeen: boolean;
  onSeen?: ((isSeen: boolean) => void) | undefined;
}

export function FileDiffStat({ file }: { file: FileDiffView }): ReactNode {
  return (
    <span className="whitespace-nowrap text-xs">
      <span className="text-good">+{file.added}</span> <span className="text-bad">−{file.removed}</span>
    </span>
  );
}

export function FileSection({ file, href, isSeen, onSeen, ...linesProps }: Props): ReactNode {
  const { path, status, lines, fitsAlone } = file;
  const isCollapsed = isSeen && !linesProps.targetId.startsWith(`${getFileElementId(path)}:`);
  return (
    <section id={getFileElementId(path)} tabIndex={-1} data-stop="file" className="box">
      <div className="box-title sticky top-0 z-10">
        <h2 className="font-mono text-[13px]">{path}</h2>
        <FileDiffStat file={file} />
        {status && <span className="tag">{status}</span>}
        {onSeen && (
          <label className="ml-auto flex cursor-pointer items-center gap-1.5 self-center text-muted">
            <input
              type="checkbox"
              data-seen
              aria-label={`Seen: ${path}`}
              checked={isSeen}
              onChange={({ target }) => onSeen(target.checked)}
            />
            Seen
          </label>
        )}
      </div>
      {lines && (
        <FileLines
          {...linesProps}
          path={path}
          lines={isCollapsed ? [] : lines}
          fileTextUrl={isCollapsed ? null : linesProps.fileTextUrl}
        />
      )}
      {!lines && (
        <p className="p-3">
          This diff is too long for the page.{" "}
          {fitsAlone ? (
            <Link href={`${href}file=${encodeURIComponent(path)}`}>Show only this file</Link>
          ) : (
            "Download the patch."
          )}
        </p>
      )}
    </section>
  );
}
