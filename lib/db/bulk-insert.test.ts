import { expect, test } from "vitest";
import { reserveIds } from "./bulk-insert";

test("reserved IDs are returned in order, and requesting one more throws", async () => {
  const getNextId = await reserveIds({ $queryRaw: async () => [{ ids: [7, 8] }] }, "Mail", 2);
  expect([getNextId(), getNextId()]).toEqual([7, 8]);
  expect(getNextId).toThrow("All 2 IDs reserved for Mail are used.");
});
