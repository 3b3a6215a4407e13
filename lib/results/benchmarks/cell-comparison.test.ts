import { expect, test } from "vitest";
import { parseBenchmark } from "../../definitions/benchmark";
import { computeAnalysisSchedule } from "../../statistics/schedule";
import { computeCellComparison } from "./cell-comparison";

const benchmark = parseBenchmark(
  'name = "b"\nkind = "pgbench"\nparams.c = [2, 3]\npgbench = { builtin = "select-only", clients = "{{c}}" }',
);

test.each([
  [2, 1000, "same"],
  [3, 1000, "inconclusive"],
  [3, 2000, "better"],
])("on two cores, %i clients at %i tps against 1000 are %s", (clients, value, expectedVerdict) => {
  const arm = { tree: "t", variant: null };
  const samples = Array(8).fill({ value, against: 1000 });
  const cell = { arm, against: arm, params: { c: clients }, metric: "tps", samples, error: null };
  const result = { cells: [cell], observations: [], schedule: computeAnalysisSchedule(1), machine: { cores: 2 } };
  expect(computeCellComparison(benchmark, result, cell).verdict).toBe(expectedVerdict);
});
