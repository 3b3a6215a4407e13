import { expect, test } from "vitest";
import { buildGainPlots, buildSweepPlots } from "./benchmark-plots";

function createSweepFixture(values) {
  const measures = values.map((rows) => ({
    name: "Scan",
    params: { rows },
    variant: null,
    metric: "time",
    unit: "ms",
  }));
  const benchmarks = measures.map((measure) => ({ ...measure, base: 2, value: 1, gain: 2, run: 1 }));
  return [measures, [{ name: "v1", against: "the base", benchmarks }]];
}

test("a sweep over orders of magnitude is drawn on a log scale", () => {
  const getLogScaleFlags = (values) => buildSweepPlots(...createSweepFixture(values)).map(({ x }) => x.isLog);
  expect([getLogScaleFlags([10, 100, 1000]), getLogScaleFlags([1, 2, 4])]).toEqual([
    [true, true],
    [false, false],
  ]);
});

test("measures beyond the line limit are split across several charts", () => {
  const values = Array.from({ length: 15 }, (_, index) => index + 1);
  expect(buildGainPlots(...createSweepFixture(values)).map(({ lines }) => lines.length)).toEqual([12, 3]);
});
