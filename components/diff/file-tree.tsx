import type { ReactNode } from "react";
import type { FileDiffView } from "@/lib/diff/schemas";
import { formatCount } from "@/lib/util/text";
import { getFileElementId } from "./element-ids";
import type { LineAnnotation } from "./file-lines";
import { FileDiffStat } from "./file-section";

interface Props {
  files: readonly FileDiffView[];
  seenKeys: ReadonlySet<string>;
  annotations: readonly LineAnnotation[];
}

/**
 * `prefixLength` is the length of the path prefix that the parent directories already show.
 * A chain of directories with a single subdirectory each is collapsed into one row.
 */
function DirectoryEntries({ files, prefixLength, ...badgeProps }: Props & { prefixLength: number }): ReactNode {
  const entries = Map.groupBy(files, ({ path }) => path.slice(0, path.indexOf("/", prefixLength) + 1 || undefined));
  return (
    <ul className={prefixLength > 0 ? "ml-1 border-line border-l pl-2" : ""}>
      {Array.from(entries, ([entryPath, entryFiles]) => {
        const [file] = entryFiles as [FileDiffView];
        const isDirectory = entryPath.endsWith("/") && entryPath.length > prefixLength;
        let directoryEnd = entryPath.length;
        for (
          let segmentEnd = directoryEnd;
          isDirectory && segmentEnd > 0;
          segmentEnd = file.path.indexOf("/", segmentEnd) + 1
        ) {
          if (entryFiles.every(({ path }) => path.startsWith(file.path.slice(0, segmentEnd))))
            directoryEnd = segmentEnd;
        }
        const annotationCount = badgeProps.annotations.filter(({ path }) => path === entryPath).length;
        return isDirectory ? (
          <li key={entryPath}>
            <div className="py-0.5 text-muted">{file.path.slice(prefixLength, directoryEnd)}</div>
            <DirectoryEntries files={entryFiles} prefixLength={directoryEnd} {...badgeProps} />
          </li>
        ) : (
          <li key={entryPath} className="flex items-baseline gap-2">
            <a href={`#${getFileElementId(entryPath)}`} className="grow py-0.5">
              {badgeProps.seenKeys.has(file.key) && "✓ "}
              {entryPath.slice(prefixLength)}
            </a>
            {annotationCount > 0 && (
              <span className="tag whitespace-nowrap">{formatCount(annotationCount, "note")}</span>
            )}
            <FileDiffStat file={file} />
          </li>
        );
      })}
    </ul>
  );
}

export function FileTree(props: Props): ReactNode {
  return (
    <nav
      aria-label="Files"
      className="max-h-64 overflow-y-auto text-[13px] leading-5 wrap-anywhere lg:sticky lg:top-2 lg:max-h-[96vh] lg:w-60 lg:shrink-0"
    >
      <DirectoryEntries {...props} prefixLength={0} />
    </nav>
  );
}
