import { basename } from "node:path/posix";
import type { FileDiff } from "./parse-diff";

type DiffPaths = Pick<FileDiff, "oldPath" | "newPath">;

const C_ESCAPE_CHARACTERS: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

// `diff -N` gives a missing file the epoch as its timestamp, in local time. Subversion writes "(nonexistent)".
const MISSING_FILE_TIMESTAMP_PATTERN =
  /^((1970-01-01|1969-12-31) \d\d:\d[05]:00|(Thu Jan {2}1|Wed Dec 31) \d\d:\d[05]:00 19(70|69)|\(nonexistent\))/;

/** Decodes git's C-style quoting. */
function decodeQuotedGitPath(path: string): string {
  if (!/^".*"$/.test(path)) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (C_ESCAPE_CHARACTERS[code] ?? code),
    );
}

export function quoteGitPath(path: string): string {
  const escaped = path.replace(/[^ !#-[\]-~]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === path ? path : `"${escaped}"`;
}

const stripFirstPathComponent = (path: string): string => path.slice(path.indexOf("/") + 1);

function parseHeaderPath(header: string): string | null {
  const [name = "", timestamp = ""] = header
    .slice(4)
    .trimEnd()
    .split(/\t|(?<! ) +(?=\d{4}-\d\d-\d\d \d\d:|\w{3} \w{3} [ \d]\d \d\d:)/);
  const isMissing = name === "/dev/null" || MISSING_FILE_TIMESTAMP_PATTERN.test(timestamp);
  return isMissing ? null : decodeQuotedGitPath(name).replace(/^\.\//, "");
}

/**
 * Parses the paths in a pair of "---" and "+++" lines, without prefixes such as a/ and b/, or old/ and new/.
 * CVS may give the directory only in the preceding "Index:" line, whose path is `indexPath`.
 */
export function parsePlainHeaderPaths(oldHeader: string, newHeader: string, indexPath = ""): DiffPaths {
  const addDirectory = (name: string | null): string | null => (name === basename(indexPath) ? indexPath : name);
  const [before, after] = [addDirectory(parseHeaderPath(oldHeader)), addDirectory(parseHeaderPath(newHeader))];
  if (before === null || after === null) {
    const [oldName, newName] = [oldHeader, newHeader].map((header) =>
      addDirectory(parseHeaderPath(header.split("\t")[0] ?? "")),
    );
    const path =
      oldName && newName ? getCommonPath(oldName, newName) : (oldName ?? newName ?? "").replace(/^[ab]\//, "");
    return { oldPath: before && path, newPath: after && path };
  }
  const path = getCommonPath(before, after);
  return { oldPath: path, newPath: path };
}

function getCommonPath(before: string, after: string): string {
  const [oldPrefix, newPrefix] = [before, after].map((path) => path.slice(0, path.indexOf("/") + 1));
  const [oldPath, newPath] =
    oldPrefix && newPrefix && oldPrefix !== newPrefix
      ? [stripFirstPathComponent(before), stripFirstPathComponent(after)]
      : [before, after];
  // Drops the suffix in pairs such as "a.c" and "a.c.new".
  return newPath.startsWith(oldPath) ? oldPath : newPath;
}

/** Parses the paths of a file in git format. "diff --git" names one path twice, except for a rename or a copy. */
export function parseGitHeaderPaths(
  [gitLine = "", ...headers]: readonly string[],
  plainPaths: DiffPaths | null,
): DiffPaths {
  const findHeader = (pattern: RegExp): string | undefined =>
    headers.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const [from, to] = [findHeader(/^(?:rename|copy) from (.*)/), findHeader(/^(?:rename|copy) to (.*)/)];
  if (from && to) return { oldPath: decodeQuotedGitPath(from), newPath: decodeQuotedGitPath(to) };

  const names = gitLine.slice("diff --git ".length);
  const middle = (names.length - 1) / 2;
  const path =
    names[middle] === " "
      ? getCommonPath(decodeQuotedGitPath(names.slice(0, middle)), decodeQuotedGitPath(names.slice(middle + 1)))
      : (plainPaths?.newPath ??
        plainPaths?.oldPath ??
        stripFirstPathComponent(names.slice(names.lastIndexOf(" ") + 1)));
  const isNew = findHeader(/^(new file)/) || plainPaths?.oldPath === null;
  const isDeleted = findHeader(/^(deleted file)/) || plainPaths?.newPath === null;
  return { oldPath: isNew ? null : path, newPath: isDeleted ? null : path };
}
