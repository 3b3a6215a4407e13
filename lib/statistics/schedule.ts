const FAMILY_WISE_ERROR_RATE = 0.05;
export const INTERIM_ANALYSIS_COUNT = 5;
export const MAX_ROUNDS = 40;

export interface AnalysisSchedule {
  /** The significance level of each interim analysis of each cell. */
  alpha: number;
  /** The rounds after which an interim analysis ("look") may decide a cell. */
  looks: number[];
}

/** Splits the family-wise error rate across all analyses of all cells (Bonferroni), and spaces them geometrically. */
export function computeAnalysisSchedule(cellCount: number): AnalysisSchedule {
  const alpha = FAMILY_WISE_ERROR_RATE / (INTERIM_ANALYSIS_COUNT * cellCount);
  // Before this round, not even a win in every round would be significant.
  const firstRound = Math.ceil(Math.log2(2 / alpha));
  const growthFactor = (MAX_ROUNDS / firstRound) ** (1 / (INTERIM_ANALYSIS_COUNT - 1));
  return {
    alpha,
    looks: Array.from({ length: INTERIM_ANALYSIS_COUNT }, (_, index) => Math.round(firstRound * growthFactor ** index)),
  };
}
