import type { AuthenticatedUser } from "../accounts/roles";
import type { NewTrial } from "../api/schemas/requests";
import { LIMITS } from "../config/limits";
import { acquireAdvisoryLock, getDb } from "../db/client";
import { formatPatchName, formatVersionName } from "../presentation/summaries";
import { resolveRecipe } from "../projects/recipes";
import { deleteFromSeriesAndReplan } from "../queue/job-queue";
import type { StoredPatch, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { loadSeriesByReference } from "../series/queries/resolve-series";
import { getSeriesVersion } from "../series/queries/series-accessors";
import { watchSeries } from "../series/watch-series";
import { AppError } from "../util/app-error";
import { hashJson } from "../util/hash";
import { requireItemByName, throwBadInput } from "../util/require-by-name";
import type { SeriesRunState, TrialRunState } from "./run-state";

/** Throws unless the project has a repository and a recipe, and the recipe defines `mode` (if given). */
export function assertProjectHasRecipe({ project }: StoredSeries, mode: string | null): void {
  if (!project.repo || project.recipe === null)
    throwBadInput(
      `Project "${project.name}" needs a repository and a recipe to run tests. An admin can set them with \`patchbench project set ${project.name}\`.`,
    );
  if (mode) requireItemByName("recipe mode", mode, Object.keys(resolveRecipe(project.recipe).mode), String);
}

function requireCompleteVersion(version: StoredVersion, series: StoredSeries): StoredVersion {
  return version.complete
    ? version
    : throwBadInput(`Parts of ${formatVersionName(version)} of series ${series.id} are missing.`);
}

async function loadPrerequisitePatches(
  series: StoredSeries,
  reference: string,
  user: AuthenticatedUser,
): Promise<{ name: string; patches: StoredPatch[] }> {
  const prerequisiteSeries = await loadSeriesByReference(reference, user);
  if (prerequisiteSeries.projectId !== series.projectId || prerequisiteSeries.id === series.id)
    throwBadInput(
      `Series ${prerequisiteSeries.id} cannot be a prerequisite. Choose a different series of the same project.`,
    );
  const newestVersion = requireCompleteVersion(getSeriesVersion(prerequisiteSeries.versions), prerequisiteSeries);
  if (newestVersion.patches.length === 0)
    throwBadInput(`Series ${prerequisiteSeries.id} is a whole tree, so it has no patches to apply.`);
  return {
    name: `on ${formatVersionName(newestVersion)} of series ${prerequisiteSeries.id}`,
    patches: newestVersion.patches,
  };
}

/** Creates a trial, or finds an identical one, and returns its ID. Also watches the series. */
export async function createTrial(series: StoredSeries, request: NewTrial, user: AuthenticatedUser): Promise<number> {
  const { on, branch = null, mode = null, allSuites, only } = request;
  const version = requireCompleteVersion(getSeriesVersion(series.versions, request.version), series);
  assertProjectHasRecipe(series, mode);
  const patchSet = branch
    ? requireItemByName("patch set branch", branch, version.otherSets, (patchSet) => patchSet.branch)
    : version;
  const sidePatches = [...new Set(request.sidePatches)].map((id) =>
    requireItemByName("side patch", String(id), series.sidePatches, ({ id }) => String(id)),
  );
  const prerequisites = on ? await loadPrerequisitePatches(series, on, user) : null;
  if (version.patches.length === 0 && (prerequisites || sidePatches.length > 0))
    throwBadInput(`${formatVersionName(version)} is a whole tree, so it cannot be combined with other patches.`);
  const patches = [...(prerequisites?.patches ?? []), ...patchSet.patches, ...sidePatches];
  if (patches.length > LIMITS.patchesPerVersion)
    throwBadInput(`The trial has ${patches.length} patches, and the limit is ${LIMITS.patchesPerVersion}.`);

  const patchLabels = [
    branch && `for ${branch}`,
    prerequisites?.name,
    sidePatches.length > 0 && `with ${sidePatches.map(formatPatchName).join(", ")}`,
  ].filter(Boolean);
  const suiteLabels = [
    allSuites && "all suites",
    only.length > 0 && `only ${only.join(", ")}`,
    mode && `under ${mode}`,
  ].filter(Boolean);
  // The title is stored and identifies duplicates, so its wording must stay stable.
  const title =
    [...patchLabels, ...suiteLabels].join(", ") ||
    throwBadInput(
      "A trial needs at least one of: a side patch, a prerequisite series, a branch, a mode or a selection of suites.",
    );
  const patchIds = patches.map(({ id }) => id);
  const targetKey = patchLabels.length > 0 ? hashJson(version.targetKey, branch, patchIds) : version.targetKey;
  const where = { mailId: version.mailId, targetKey, title };
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", series.projectId);
    const data = {
      ...where,
      patchIds,
      prerequisitePatchCount: prerequisites?.patches.length ?? 0,
      branch,
      mode,
      allSuites,
      only,
    };
    const { id } = (await tx.trial.findFirst({ where })) ?? (await tx.trial.create({ data }));
    await watchSeries([series.id], tx);
    return id;
  });
}

export function deleteTrial(seriesId: number, id: number): Promise<void> {
  return deleteFromSeriesAndReplan(seriesId, `trial ${id}`, (tx) =>
    tx.trial.deleteMany({ where: { id, mail: { seriesId } } }),
  );
}

export function requireTrial({ trials }: SeriesRunState, id: number): TrialRunState {
  const trialState = trials.find(({ trial }) => trial.id === id);
  if (!trialState) throw new AppError("not-found", `Trial ${id} not found in this series.`);
  return trialState;
}
