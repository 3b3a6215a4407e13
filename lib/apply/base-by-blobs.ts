import { decodeBinaryString, parsePatch } from "../diff/parse-diff";
import type { MailedPatch } from "../git/apply-patches";
import { isSafePathspec, runGit } from "../git/commands";

const MAX_COMPARED_FILE_COUNT = 20;
const MAX_SEARCHED_COMMIT_COUNT = 500;

/** Lists each file's blob ID before the first patch that changes it, from the diffs' "index" lines. */
function listPreimageBlobs(patches: readonly MailedPatch[]): [path: string, blob: string][] {
  const blobs = new Map<string, string | undefined>();
  for (const { oldPath, newPath, gitHeaders } of patches.flatMap(({ bytes }) => parsePatch(bytes).files)) {
    const blob = /^index ([0-9a-f]{7,})\.\./m.exec(gitHeaders.join("\n"))?.[1];
    if (oldPath !== null && !blobs.has(oldPath)) blobs.set(oldPath, blob);
    if (newPath !== null && !blobs.has(newPath)) blobs.set(newPath, undefined);
  }
  return [...blobs].flatMap(([path, blob]) =>
    blob && isSafePathspec(decodeBinaryString(path)) ? [[decodeBinaryString(path), blob]] : [],
  );
}

/** Finds the newest ancestor of `tip` whose files match the preimage blobs of `patches`. */
export async function findBaseByBlobs(
  gitDir: string,
  tip: string,
  patches: readonly MailedPatch[],
): Promise<string | null> {
  const expectedBlobs = listPreimageBlobs(patches).slice(0, MAX_COMPARED_FILE_COUNT);
  if (expectedBlobs.length === 0) return null;
  const pathspecs = expectedBlobs.map(([path]) => `:(literal)${path}`);
  const log = await runGit(gitDir, [
    "log",
    "--first-parent",
    "--format=%P",
    `-${MAX_SEARCHED_COMMIT_COUNT}`,
    tip,
    "--",
    ...pathspecs,
  ]);
  const parents = log.match(/^\w+/gm) ?? [];
  const input = parents.flatMap((parent) => expectedBlobs.map(([path]) => `${parent}:${path}\n`)).join("");
  const actualBlobs = (await runGit(gitDir, ["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
  return (
    parents.find((_, parentIndex) =>
      expectedBlobs.every(([, blob], fileIndex) =>
        actualBlobs[parentIndex * expectedBlobs.length + fileIndex]?.startsWith(blob),
      ),
    ) ?? null
  );
}
