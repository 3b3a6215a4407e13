import { computeMedian } from "../../lib/statistics/signed-rank.ts";

export const REQUEST_SAMPLE_COUNT = 21;
export const COMMAND_SAMPLE_COUNT = 7;

export async function measureDurationMs(operation: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await operation();
  return performance.now() - start;
}

export async function measureMedianMs(sampleCount: number, operation: () => Promise<unknown>): Promise<number> {
  await operation();
  const durations: number[] = [];
  for (let sample = 0; sample < sampleCount; sample++) durations.push(await measureDurationMs(operation));
  return Math.round(computeMedian(durations));
}
