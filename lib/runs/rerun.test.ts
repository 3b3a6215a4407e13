import { expect, test } from "vitest";
import { getEffectiveRun, getRerunRejectionReason, isRunLeased, isRunPending, serializeOutcome } from "./rerun";

/** Each cell is true if measured, false if undecided, or an error message. */
function createOutcome(cells, error = null) {
  const createCell = (cell, index) => ({
    ...{ arm: { tree: "head", variant: null }, against: { tree: "base", variant: null } },
    ...{ params: { index }, metric: "time", done: cell !== false, error: typeof cell === "string" ? cell : null },
  });
  return {
    state: error ? "error" : "done",
    error,
    result: cells && { kind: "benchmark", cells: cells.map(createCell) },
  };
}

test.each([
  ["a complete result", createOutcome([true, "bad"]), createOutcome([true, true]), null],
  ["the same failed cell", createOutcome([true, "bad"]), createOutcome([true, "bad"]), null],
  ["a cancellation", createOutcome([true]), createOutcome(null, "cancelled"), "cancelled"],
  ["an error in a measured cell", createOutcome([true, "bad"]), createOutcome(["disk full", true]), "disk full"],
  ["more partial results", createOutcome([true, false], "first"), createOutcome([true, true], "second"), null],
  ["other partial results", createOutcome([true, false], "first"), createOutcome([false, true], "second"), "second"],
])("the rejection reason of a rerun that ends with %s", (_, previous, next, expectedReason) => {
  expect(getRerunRejectionReason(previous, next)).toBe(expectedReason);
});

test("a run that is being rerun has its previous outcome, and is still pending", () => {
  const times = { queuedAt: new Date(1), leasedAt: new Date(2), finishedAt: new Date(3) };
  const finishedRun = { ...createOutcome([true]), ...times, runner: "first", leaseId: "old", previousOutcome: null };
  const previousOutcome = JSON.parse(JSON.stringify(serializeOutcome(finishedRun, "log")));
  const runningRun = { state: "running", result: null, runner: "second", leaseId: "new", previousOutcome };
  const effectiveRun = getEffectiveRun(runningRun);
  expect(effectiveRun).toMatchObject({ ...createOutcome([true]), ...times, runner: "first" });
  expect([effectiveRun, finishedRun].map((run) => [isRunPending(run), isRunLeased(run)])).toEqual([
    [true, true],
    [false, false],
  ]);
});
