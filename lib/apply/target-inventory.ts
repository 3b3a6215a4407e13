import picomatch from "picomatch";
import { getDb } from "../db/client";
import { publishSeriesChange } from "../db/events";
import type { Target } from "../db/generated/client";
import { listTreeDirectories } from "../git/changed-files";
import { getMirrorDirectory, hasCommit, runGit } from "../git/commands";
import { resolveRecipe } from "../projects/recipes";
import type { JobSource } from "../runner-protocol/jobs";
import type { StoredSeries } from "../series/queries/load-series";
import { hashJson } from "../util/hash";
import { getTargetSource, loadTargets, loadTrials } from "./targets";

/** The facts about a target's trees that recipe and suite selection depend on. */
export type TargetInventory = {
  /** Hash of the globs that `directories` was listed for. */
  globsKey: string;
  /** Whether both the base and the head have a meson.build. */
  hasMeson: boolean;
  /** The directories that may have a suite. Null if the repository no longer has the commit. */
  directories: string[] | null;
};

const EMPTY_INVENTORY: TargetInventory = { globsKey: hashJson([]), hasMeson: true, directories: [] };

function getSuiteGlobs(storedRecipe: string): string[] {
  return Object.values(resolveRecipe(storedRecipe).test).flatMap(({ touched = [] }) => touched);
}

/** Returns null until `updateTargetInventories` has stored an inventory for this recipe. */
export function getTargetInventory(storedRecipe: string, target: Target): TargetInventory | null {
  const globs = getSuiteGlobs(storedRecipe);
  if (globs.length === 0) return EMPTY_INVENTORY;
  const inventory = target.inventory as TargetInventory | null;
  return inventory?.globsKey === hashJson(globs) ? inventory : null;
}

async function readTargetInventory(
  gitDir: string,
  { base, head }: JobSource,
  globs: string[],
): Promise<TargetInventory> {
  const globsKey = hashJson(globs);
  if (!(await hasCommit(gitDir, head.commit))) return { globsKey, hasMeson: true, directories: null };
  const mesonFiles = await Promise.all(
    [base, head].map(({ commit }) => runGit(gitDir, ["ls-tree", commit, "meson.build"])),
  );
  const hasSuite = picomatch(globs);
  const directories = (await listTreeDirectories(gitDir, head.commit)).filter((path) => hasSuite(path));
  return { globsKey, hasMeson: mesonFiles.every(Boolean), directories };
}

/** Stores an inventory for each applied target of `series` that lacks one for the project's recipe. */
export async function updateTargetInventories(series: StoredSeries): Promise<void> {
  const { id: projectId, recipe } = series.project;
  if (recipe === null || !series.watched || getSuiteGlobs(recipe).length === 0) return;
  for (const target of (await loadTargets(getDb(), series, await loadTrials(getDb(), series.id))).values()) {
    const source = getTargetSource(target);
    if (!source || getTargetInventory(recipe, target)) continue;
    const inventory = await readTargetInventory(getMirrorDirectory(projectId), source, getSuiteGlobs(recipe));
    await getDb().target.updateMany({ where: { projectId, key: target.key }, data: { inventory } });
    await publishSeriesChange(getDb(), series.id);
  }
}
