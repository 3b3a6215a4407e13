import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { expect, test } from "vitest";
import { runInQueue } from "./keyed-queue";

test("tasks with the same key run one at a time, in order", async () => {
  const events: string[] = [];
  const enqueueTask = (index: number): Promise<number> =>
    runInQueue("ordered", async () => {
      events.push(`start ${index}`);
      await yieldToEventLoop();
      events.push(`end ${index}`);
      return index;
    });
  const results = [enqueueTask(0), enqueueTask(1)];
  // The first task's cleanup must not remove the key while the second task runs.
  await results[0];
  results.push(enqueueTask(2));
  expect(await Promise.all(results)).toEqual([0, 1, 2]);
  expect(events).toEqual(["start 0", "end 0", "start 1", "end 1", "start 2", "end 2"]);
});

test("a pending task does not block another key", async () => {
  const { promise, resolve } = Promise.withResolvers<void>();
  const pendingTask = runInQueue("pending", () => promise);
  expect(await runInQueue("other", async () => "done")).toBe("done");
  resolve();
  await pendingTask;
});

test("a task that rejects or throws fails only its own caller", async () => {
  const error = new Error("task failed");
  const results = await Promise.allSettled([
    runInQueue("failing", () => Promise.reject(error)),
    runInQueue("failing", () => {
      throw error;
    }),
    runInQueue("failing", async () => "done"),
  ]);
  expect(results).toEqual([
    { status: "rejected", reason: error },
    { status: "rejected", reason: error },
    { status: "fulfilled", value: "done" },
  ]);
});
