import { DAY_MS, formatMib, LIMITS, MIB } from "../config/limits";
import type { Project } from "../db/generated/client";
import { AppError } from "../util/app-error";
import { getMirrorDirectory, runGit, tryRunGit } from "./commands";
import type { NamedCommit } from "./resolve-revisions";

/** The project's branch may belong to a working copy, whose recent commits may still be amended or rebased. */
const REWRITABLE_HISTORY_MS = 30 * DAY_MS;
const MAX_EXTRA_HISTORY_BYTES = 20 * MIB;

/** Lists commits of the branch whose history a bundle may exclude, safest first. "" excludes nothing. */
async function listBundleBoundaries(gitDir: string, tip: string, base: string): Promise<string[]> {
  const tipTimeMs = Number(await runGit(gitDir, ["log", "-1", "--format=%ct", tip])) * 1000;
  const beforeFlag = `--before=${new Date(tipTimeMs - REWRITABLE_HISTORY_MS).toISOString()}`;
  const stableCommit = await runGit(gitDir, ["rev-list", "-1", "--first-parent", beforeFlag, tip]);
  return [stableCommit, (await tryRunGit(gitDir, ["merge-base", base, tip])).stdout.trim()];
}

/** Bundles the commits of a comparison that the repository may later lose. Returns null if there are none. */
export async function createComparisonBundle(
  { id, branch }: Project,
  base: NamedCommit,
  head: NamedCommit,
): Promise<Uint8Array<ArrayBuffer> | null> {
  const [gitDir, tip] = [getMirrorDirectory(id), `refs/heads/${branch}`];
  const getRevisionRange = (boundary: string): string[] => [
    ...[base, head].map(({ commit }) => `refs/targets/${commit}`),
    ...(boundary ? [`^${boundary}`] : []),
  ];
  const measureRangeBytes = async (boundary: string): Promise<number> =>
    Number(await runGit(gitDir, ["rev-list", "--objects", "--disk-usage", ...getRevisionRange(boundary)]));
  const minBytes = await measureRangeBytes(tip);
  if (minBytes > LIMITS.bundleBytes)
    throw new AppError(
      "too-large",
      `${base.name} and ${head.name} contain over ${formatMib(LIMITS.bundleBytes)} of objects that are not on ${branch}. Compare refs that are closer to ${branch}.`,
    );
  let range = getRevisionRange(tip);
  for (const boundary of await listBundleBoundaries(gitDir, tip, base.commit)) {
    if ((await measureRangeBytes(boundary)) > minBytes + MAX_EXTRA_HISTORY_BYTES) continue;
    range = getRevisionRange(boundary);
    break;
  }
  if (!(await runGit(gitDir, ["rev-list", "-1", ...range]))) return null;
  const { ok, stdout, stderr } = await tryRunGit(gitDir, ["bundle", "create", "--quiet", "-", ...range]);
  if (!ok) throw new Error(`git bundle failed: ${stderr}`);
  return Buffer.from(stdout, "latin1");
}
