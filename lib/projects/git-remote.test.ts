import { expect, test } from "vitest";
import { runRemoteGit } from "./git-remote";

test("reports a timeout as an unreachable repository", async () => {
  // This command blocks on standard input.
  const command = runRemoteGit("/absent/repo.git", () => ["hash-object", "--stdin"], 100);
  await expect(command).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("/absent/repo.git timed out after 0.1 s"),
  });
});
