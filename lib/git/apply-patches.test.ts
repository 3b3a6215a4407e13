import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createFileDiff, formatPatch } from "../../test/support/mail-builders";
import { TestRepository } from "../../test/support/test-repository";
import { createTempDirectory, removeTempDirectory } from "../../test/support/test-server";
import { applyPatches } from "./apply-patches";
import { isMarkedCorrupt } from "./commands";

const scratchDirectory = createTempDirectory();
afterAll(() => removeTempDirectory(scratchDirectory));

const createRepository = () => new TestRepository(scratchDirectory, { notes: "one\ntwo\n", "dir/file": "text\n" });
const getGitDir = (repo) => join(repo.path, ".git");
const NOTES_DIFF = createFileDiff("notes", ["uno", "dos"], { removed: ["one", "two"] });

function applyDiffText(repo, text) {
  const sender = { name: "Author", address: "author@example.org" };
  const patch = { bytes: Buffer.from(text), name: "a.patch", subject: null, sender, date: null, isInherited: false };
  return applyPatches(getGitDir(repo), "HEAD", [patch]);
}

function getBlobPath(repo) {
  const blob = repo.runGit("rev-parse", "HEAD:notes").trim();
  return join(getGitDir(repo), "objects", blob.slice(0, 2), blob.slice(2));
}

test("reports an unwritable object as an error, not a conflict", async () => {
  const repo = createRepository();
  for (let byte = 0; byte < 256; byte++) {
    const path = join(getGitDir(repo), "objects", byte.toString(16).padStart(2, "0"));
    if (!existsSync(path)) writeFileSync(path, "");
  }
  await expect(applyDiffText(repo, NOTES_DIFF)).rejects.toThrow(/git apply failed/);
  expect(isMarkedCorrupt(getGitDir(repo))).toBe(false);
});

test.each([["garbage"], [""], [null]])("reports a blob replaced by %j as an error, not a conflict", async (content) => {
  const repo = createRepository();
  rmSync(getBlobPath(repo));
  if (content !== null) writeFileSync(getBlobPath(repo), content);
  await expect(applyDiffText(repo, NOTES_DIFF)).rejects.toThrow(/git apply failed/);
  expect(isMarkedCorrupt(getGitDir(repo))).toBe(content !== null);
});

test("never reports a malformed patch as a git error, even if its paths look like error messages", async () => {
  const repo = createRepository();
  const objectIds = ["HEAD:notes", "HEAD:dir", "HEAD"].map((name) => repo.runGit("rev-parse", name).trim());
  const pathArbitrary = fc.constantFrom(
    "notes",
    "dir",
    "dir/file",
    "notes/x",
    "absent",
    ".git/config",
    "../x",
    "inflate: is corrupt",
    "No space left on device",
  );
  const headerArbitrary = fc.oneof(
    fc.constantFrom(
      "new file mode 100644",
      "new file mode 120000",
      "new file mode 160000",
      "deleted file mode 100644",
      "old mode 100644",
      "new mode 120000",
      "new mode 9",
    ),
    fc
      .tuple(fc.constantFrom("rename from", "rename to", "copy from", "copy to"), pathArbitrary)
      .map((words) => words.join(" ")),
    fc.constantFrom(...objectIds, "1234567").map((objectId) => `index ${objectId}..7654321 100644`),
  );
  const bodyArbitrary = fc.constantFrom(
    "@@ -1,2 +1 @@\n-one\n-two\n+three",
    "@@ -1 +1 @@\n-zero\n+three",
    "@@ -0,0 +1 @@\n+three",
    "@@ -1 +0,0 @@\n-one",
    "GIT binary patch\nliteral 3\nAbcdef\n",
    "Binary files a and b differ",
    "",
  );
  await fc.assert(
    fc.asyncProperty(
      pathArbitrary,
      fc.array(headerArbitrary, { maxLength: 3 }),
      bodyArbitrary,
      async (name, headers, text) => {
        const pathLines = text.startsWith("@@") ? [`--- a/${name}`, `+++ b/${name}`] : [];
        const { state } = await applyDiffText(
          repo,
          [`diff --git a/${name} b/${name}`, ...headers, ...pathLines, text, ""].join("\n"),
        );
        expect(["applied", "conflict", "empty"]).toContain(state);
      },
    ),
  );
  expect(isMarkedCorrupt(getGitDir(repo))).toBe(false);
});

test("takes a commit's identities, dates and message from the mail", async () => {
  const repo = createRepository();
  const patch = {
    bytes: Buffer.from(formatPatch("Translate", NOTES_DIFF)),
    name: "a.patch",
    subject: "Translate",
    sender: { name: "?", address: "sender@example.org" },
    date: new Date(1_700_000_000_900),
    isInherited: false,
  };
  const { commits } = await applyPatches(getGitDir(repo), "HEAD", [patch]);
  expect(repo.runGit("cat-file", "commit", commits[0]).split("\n").slice(2)).toEqual([
    "author Author <author@example.org> 1700000000 +0000",
    "committer Unknown <sender@example.org> 1700000000 +0000",
    "",
    "Translate",
    "",
    "Why it changes.",
    "",
  ]);
});

test("adding a file that exists writes nothing to the server's working directory", async () => {
  const repo = new TestRepository(scratchDirectory, { "added-twice": "one\n" });
  const text =
    "diff --git a/added-twice b/added-twice\nnew file mode 100644\n--- /dev/null\n+++ b/added-twice\n@@ -0,0 +1 @@\n+two\n";
  expect((await applyDiffText(repo, text)).state).toBe("conflict");
  expect(existsSync("added-twice")).toBe(false);
});
