import { expect, test, vi } from "vitest";
import { createSingleton } from "./singleton";

test("a rejected promise is not cached, and a fulfilled one is", async () => {
  const connect = vi.fn().mockRejectedValueOnce(new Error("connection refused")).mockResolvedValue("connection");
  const getConnection = createSingleton("test connection", connect);
  await expect(getConnection()).rejects.toThrow("connection refused");
  expect([await getConnection(), await getConnection()]).toEqual(["connection", "connection"]);
  expect(connect).toHaveBeenCalledTimes(2);
});
