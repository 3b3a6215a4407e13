import { expect, onTestFinished, test, vi } from "vitest";
import { computeAnalysisSchedule } from "@/lib/statistics/schedule";
import { runRounds, SampleFailedError } from "./rounds";

async function runSimulatedRounds(timesByTree, minutes = 1) {
  const createArm = (tree) => ({ tree, variant: null });
  const cells = Object.keys(timesByTree).map((tree) => ({
    ...{ arm: createArm(tree), against: createArm("base"), isMinor: false, params: {}, metric: "time" },
    ...{ samples: [], done: false, error: null },
  }));
  const treesByRound = [];
  await runRounds(cells, {
    benchmark: { minutes },
    schedule: computeAnalysisSchedule(cells.length),
    async takeSample({ tree }) {
      treesByRound.at(-1).push(tree);
      return { time: timesByTree[tree]?.(treesByRound.length) ?? 100 };
    },
    runExclusively: (round) => treesByRound.push([]) && round(),
    onRoundEnd() {},
  });
  return { cells, treesByRound };
}

const getNoisyTime = (round) => (round % 2 ? 80 : 125);

test("a cell with a verdict stops sampling, and the others continue in a new order each round", async () => {
  const { cells, treesByRound } = await runSimulatedRounds({ fast: () => 50, noisy: getNoisyTime });
  expect(cells.map(({ samples }) => samples.length)).toEqual([9, 40]);
  expect(treesByRound[0].toSorted()).toEqual(["base", "fast", "noisy"]);
  expect(new Set(treesByRound.slice(9).map(String))).toEqual(new Set(["base,noisy", "noisy,base"]));
});

test("a failing arm affects only its own cell", async () => {
  const crash = () => {
    throw new SampleFailedError("It crashed.");
  };
  const { cells } = await runSimulatedRounds({ crash, fast: () => 50 });
  expect(cells).toMatchObject([{ error: "It crashed." }, { error: null, samples: { length: 9 } }]);
});

test("the time limit does not apply before the first analysis", async () => {
  const { cells } = await runSimulatedRounds({ noisy: getNoisyTime }, 0);
  expect(cells[0]).toMatchObject({ done: true, samples: { length: 8 } });
});

test("rounds that would take days to reach a verdict are aborted after the second round", async () => {
  let hours = 0;
  const nowSpy = vi.spyOn(performance, "now").mockImplementation(() => hours * 3_600_000);
  onTestFinished(() => nowSpy.mockRestore());
  await expect(runSimulatedRounds({ slow: () => (hours += 2) })).rejects.toThrow(
    /A round takes 120 minutes.*over 12 hours/,
  );
  expect(hours).toBe(4);
});
