import { expect, test, vi } from "vitest";
import { createRunCache, loadRunsThroughCache } from "./run-cache";

const createRow = (id, rowVersion, detail = `output ${rowVersion}`) => ({ id, rowVersion, result: { detail } });

/** Loads `rows` as one snapshot, and records the IDs that each query requests. */
async function loadSnapshot(cache, rows, beforeResponse = async () => {}) {
  const loadRuns = vi.fn(async (ids) => {
    await beforeResponse();
    return structuredClone(rows.filter(({ id }) => ids.includes(id))).reverse();
  });
  const runs = await loadRunsThroughCache(cache, rows, loadRuns);
  expect(runs).toEqual(rows);
  return { runs, queriedIds: loadRuns.mock.calls.map(([ids]) => ids) };
}

test("unchanged runs are returned without a query", async () => {
  const cache = createRunCache(1000);
  const rows = [createRow(1, "10"), createRow(2, "10")];
  const first = await loadSnapshot(cache, rows);
  const second = await loadSnapshot(cache, rows);
  expect([first.queriedIds, second.queriedIds]).toEqual([[[1, 2]], []]);
  expect(second.runs[0]).toBe(first.runs[0]);
});

test("updated and new runs are loaded in one query, and replace their previous row versions", async () => {
  const cache = createRunCache(1000);
  await loadSnapshot(cache, [createRow(1, "10"), createRow(2, "10")]);
  const { queriedIds } = await loadSnapshot(cache, [createRow(1, "11"), createRow(2, "10"), createRow(3, "11")]);
  expect(queriedIds).toEqual([[1, 3]]);
  expect(cache.size).toBe(3);
});

test("concurrent snapshots each get their own row versions", async () => {
  const cache = createRunCache(1000);
  await loadSnapshot(cache, [createRow(1, "10")]);
  const newerRows = [createRow(1, "11"), createRow(2, "11")];
  await loadSnapshot(cache, [createRow(1, "10"), createRow(2, "10")], async () => {
    await loadSnapshot(cache, newerRows);
  });
  expect((await loadSnapshot(cache, newerRows)).queriedIds).toEqual([[2]]);
});

test("runs that exceed the capacity are returned, and the cache stays within it", async () => {
  const cache = createRunCache(1000);
  const rows = [400, 400, 400, 2000].map((length, index) => createRow(index + 1, "10", "x".repeat(length)));
  await loadSnapshot(cache, rows);
  expect((await loadSnapshot(cache, rows)).queriedIds).toEqual([[1, 4]]);
  expect(cache.calculatedSize).toBeLessThanOrEqual(1000);
});

test("a row version without a row is an error", async () => {
  await expect(loadRunsThroughCache(createRunCache(1000), [createRow(1, "10")], async () => [])).rejects.toThrow(
    "Run 1 is missing",
  );
});
