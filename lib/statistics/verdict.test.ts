import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeAnalysisSchedule } from "./schedule";
import { computeCriticalRankSum, estimateShift } from "./signed-rank";
import { computeVerdict } from "./verdict";

const verdictOptions = { schedule: computeAnalysisSchedule(1), better: "lower", isCount: false };
const createSamplePairs = (ratios) => ratios.map((ratio) => ({ value: 100 / ratio, against: 100 }));
const createNoisySamplePairs = (ratio, spread, count = 8) =>
  createSamplePairs(Array.from({ length: count }, (_, round) => ratio * (1 + spread * Math.sin(round + 1))));

test("interim analyses come later as more cells share the error rate", () => {
  expect(computeAnalysisSchedule(1)).toEqual({ alpha: 0.01, looks: [8, 12, 18, 27, 40] });
  expect(computeAnalysisSchedule(20).looks).toEqual([12, 16, 22, 30, 40]);
});

test.each([
  [5, 0.05, -1],
  [6, 0.05, 0],
  [10, 0.05, 8],
  [10, 0.01, 3],
  [20, 0.05, 52],
  [30, 0.01, 109],
])("the critical rank sum of %i pairs at %f is %i, as in the published tables", (n, alpha, sum) => {
  expect(computeCriticalRankSum(n, alpha)).toBe(sum);
});

test("a single outlier does not move the estimate", () => {
  expect(estimateShift([1, 1, 1, 1, 1, 1, 1, 1000], 0.01).estimate).toBe(1);
});

describe("a verdict", () => {
  test.each([
    ["better", createNoisySamplePairs(2, 0.05)],
    ["worse", createNoisySamplePairs(0.5, 0.05)],
    ["same", createNoisySamplePairs(1.01, 0.005)],
    ["inconclusive", createNoisySamplePairs(1, 0.2)],
  ])("is %s", (verdict, pairs) => {
    expect(computeVerdict(pairs, verdictOptions).verdict).toBe(verdict);
  });

  test("is inconclusive between interim analyses", () => {
    expect(
      [7, 8, 9].map((count) => computeVerdict(createNoisySamplePairs(2, 0.05, count), verdictOptions).verdict),
    ).toEqual(["inconclusive", "better", "inconclusive"]);
  });

  test("needs only two rounds for a deterministic count", () => {
    const pair = { value: 15, against: 1500 };
    const countOptions = { ...verdictOptions, isCount: true };
    expect(computeVerdict([pair], countOptions).verdict).toBe("inconclusive");
    expect(computeVerdict([pair, pair], countOptions)).toMatchObject({ verdict: "better", gain: expect.closeTo(100) });
  });

  test("uses the difference if one arm measures zero", () => {
    const pair = { value: 0, against: 27 };
    expect(computeVerdict([pair, pair], { ...verdictOptions, isCount: true })).toMatchObject({
      verdict: "better",
      gain: null,
    });
  });

  test("is inverted when the arms are swapped, and its interval contains its gain", async () => {
    const timeArbitrary = fc.double({ min: 1, max: 1000, noNaN: true });
    const pairsArbitrary = fc.array(fc.record({ value: timeArbitrary, against: timeArbitrary }), {
      minLength: 12,
      maxLength: 12,
    });
    await fc.assert(
      fc.property(pairsArbitrary, (pairs) => {
        const { gain, low, high } = computeVerdict(pairs, verdictOptions);
        const swapped = pairs.map(({ value, against }) => ({ value: against, against: value }));
        expect(computeVerdict(swapped, verdictOptions).low * high).toBeCloseTo(1);
        expect(computeVerdict(pairs, { ...verdictOptions, better: "higher" }).gain * gain).toBeCloseTo(1);
        expect([low, gain, high]).toEqual([low, gain, high].sort((a, b) => a - b));
      }),
    );
  });

  test("has a false positive rate under 5% across all five interim analyses", () => {
    let seed = 1;
    const nextRandom = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    const sampleHeavyTailed = () => 100 + 10 / Math.sqrt(nextRandom());
    const falsePositives = Array.from({ length: 600 }, () => {
      const pairs = Array.from({ length: 40 }, () => ({ value: sampleHeavyTailed(), against: sampleHeavyTailed() }));
      const verdicts = verdictOptions.schedule.looks.map(
        (roundCount) => computeVerdict(pairs.slice(0, roundCount), verdictOptions).verdict,
      );
      return verdicts.find((verdict) => verdict !== "inconclusive");
    }).filter((verdict) => verdict === "better" || verdict === "worse");
    expect(falsePositives.length).toBeLessThan(30);
  });
});
