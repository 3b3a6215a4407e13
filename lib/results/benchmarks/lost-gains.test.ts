import { expect, test } from "vitest";
import { markLostGains } from "./lost-gains";

/** Each step is "verdict against the base/verdict against the previous version". */
function getLostGainVersions(...steps) {
  const results = steps.map((step) => {
    const [verdict, verdictSincePrevious] = step.split("/");
    const interval = verdict === "better" ? { low: 1.9, high: 2.1 } : { low: 0.9, high: verdict === "wide" ? 3 : 1.1 };
    const measure = { name: "b", params: {}, variant: null, metric: "time", cell: steps.indexOf(step) };
    return [
      {
        ...measure,
        ...interval,
        verdict: verdict.replace("wide", "inconclusive"),
        sincePrevious: verdictSincePrevious && { verdict: verdictSincePrevious },
      },
    ];
  });
  return markLostGains(results).map(([{ losesGainOf }]) => losesGainOf);
}

test.each([
  [
    ["same", "worse/worse"],
    [null, null],
  ],
  [
    ["better", "better/same", "same"],
    [null, null, 2],
  ],
  [
    ["better", "better/worse", "better/same", "better/better"],
    [null, 1, 1, null],
  ],
  [
    ["better/better", "same/worse", "better"],
    [null, 1, null],
  ],
  [
    ["better", "error", "inconclusive"],
    [null, null, 1],
  ],
  [
    ["better", "wide/inconclusive"],
    [null, null],
  ],
])("verdicts %j set losesGainOf to %j", (steps, expected) => {
  expect(getLostGainVersions(...steps)).toEqual(expected);
});

test("within one run, a small gain after a large one is a loss, and a larger one is not", () => {
  const createResults = (cell, verdict, gain, verdictSincePrevious) => [
    {
      name: "b",
      params: {},
      metric: "time",
      run: 1,
      cell,
      verdict,
      gain,
      low: gain - 0.02,
      high: gain + 0.02,
      sincePrevious: { verdict: verdictSincePrevious },
    },
  ];
  const getLosses = (firstGain, lastGain, verdictSincePrevious) =>
    markLostGains([
      createResults(1, "better", firstGain),
      createResults(2, "same", 1, "worse"),
      createResults(3, "better", lastGain, verdictSincePrevious),
    ]).map(([result]) => result.losesGainOf);
  expect([getLosses(3, 1.1, "better"), getLosses(1.05, 1.08, "inconclusive")]).toEqual([
    [null, 1, 1],
    [null, 1, null],
  ]);
});
