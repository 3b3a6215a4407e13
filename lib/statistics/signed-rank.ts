export function computeMedian(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** For each rank sum, the number of the 2^n sign assignments that yield it. Exact in doubles up to n = 53. */
function computeRankSumCounts(n: number): Float64Array {
  const counts = new Float64Array((n * (n + 1)) / 2 + 1);
  counts[0] = 1;
  for (let rank = 1; rank <= n; rank++) {
    for (let sum = counts.length - 1; sum >= rank; sum--) counts[sum] = (counts[sum] ?? 0) + (counts[sum - rank] ?? 0);
  }
  return counts;
}

const rankSumCountsBySampleSize: Float64Array[] = [];

/** The largest rank sum that is significant at two-sided level `alpha`, or -1 if `n` is too small for any. */
export function computeCriticalRankSum(n: number, alpha: number): number {
  const maxTailCount = (alpha / 2) * 2 ** n;
  let tailCount = 0;
  const counts = rankSumCountsBySampleSize[n] ?? computeRankSumCounts(n);
  rankSumCountsBySampleSize[n] = counts;
  for (const [sum, count] of counts.entries()) {
    tailCount += count;
    if (tailCount > maxTailCount) return sum - 1;
  }
  return -1;
}

export interface ShiftEstimate {
  estimate: number;
  interval: { low: number; high: number } | null;
}

/** The Hodges-Lehmann estimate of the centre of paired differences, with its exact signed-rank interval. */
export function estimateShift(differences: readonly number[], alpha: number): ShiftEstimate {
  const { length } = differences;
  const pairMeans = new Float64Array((length * (length + 1)) / 2);
  let pairIndex = 0;
  for (const [index, difference] of differences.entries())
    for (let otherIndex = index; otherIndex < length; otherIndex++)
      pairMeans[pairIndex++] = (difference + (differences[otherIndex] ?? 0)) / 2;
  pairMeans.sort();
  const criticalRankSum = computeCriticalRankSum(length, alpha);
  const low = pairMeans[criticalRankSum];
  const high = pairMeans[pairMeans.length - 1 - criticalRankSum];
  return {
    estimate: computeMedian(pairMeans),
    interval: low === undefined || high === undefined ? null : { low, high },
  };
}
