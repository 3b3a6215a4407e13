// Decides whether a test that fails intermittently on the base fails more often on a version. Pure.

/** Maximum number of runs on each of the base and the version. */
export const MAX_RUN_COUNT = 12;
/** Half the conventional 0.05, because the significance test is repeated after each run. */
const SIGNIFICANCE_LEVEL = 0.025;

function countCombinations(total: number, chosen: number): number {
  let count = chosen < 0 || chosen > total ? 0 : 1;
  for (let index = 1; index <= chosen; index++) count = (count * (total - chosen + index)) / index;
  return count;
}

/** Fisher's exact test, one-sided, for `runCount` runs on each side. */
function isSignificant(baseFailures: number, versionFailures: number, runCount: number): boolean {
  const totalFailures = baseFailures + versionFailures;
  let tailCount = 0;
  for (let failureCount = versionFailures; failureCount <= runCount; failureCount++)
    tailCount += countCombinations(runCount, failureCount) * countCombinations(runCount, totalFailures - failureCount);
  return tailCount / countCombinations(2 * runCount, totalFailures) <= SIGNIFICANCE_LEVEL;
}

/** `undecided` requires one more run on each side. A single failure on the version is not enough to require it. */
export function compareFailureRates(
  baseFailures: number,
  versionFailures: number,
  runCount: number,
): "higher" | "undecided" | "not-higher" {
  if (isSignificant(baseFailures, versionFailures, runCount)) return "higher";
  const remainingRuns = MAX_RUN_COUNT - runCount;
  const canBecomeSignificant = isSignificant(baseFailures, versionFailures + remainingRuns, MAX_RUN_COUNT);
  return versionFailures >= 2 && versionFailures > baseFailures && canBecomeSignificant ? "undecided" : "not-higher";
}
