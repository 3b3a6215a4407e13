import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { TestRepository } from "@/test/support/test-repository";
import { createTempDirectory, removeTempDirectory } from "@/test/support/test-server";
import { exportVersionMbox } from "./mbox-export";
import { loadVersionTree } from "./patched-tree";

vi.mock("../db/blobs", () => ({ loadBlob: async () => Buffer.alloc(0) }));
vi.mock("./patched-tree", () => ({ loadVersionTree: vi.fn() }));

const scratchDirectory = createTempDirectory();
afterAll(() => removeTempDirectory(scratchDirectory));

test("fails instead of exporting an empty diff if a commit is missing from the mirror", async () => {
  const repo = new TestRepository(scratchDirectory, { notes: "one\n" });
  const [base, head] = [repo.runGit("rev-parse", "HEAD").trim(), repo.commit({ notes: "two\n" })];
  const mail = { senderName: "Author", senderAddress: "author@example.org", date: null };
  const exportCommits = (commits) => {
    loadVersionTree.mockResolvedValue({ gitDir: join(repo.path, ".git"), commits });
    return exportVersionMbox({}, { patches: [{ subject: "Edit the notes", mail }] });
  };
  expect(String(await exportCommits([base, head]))).toContain("-one\n+two\n\nbase-commit:");
  await expect(exportCommits([base, "1".repeat(40)])).rejects.toThrow(/git diff-tree failed/);
});
