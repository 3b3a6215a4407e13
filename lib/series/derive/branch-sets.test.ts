import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deriveAllSeries, parseMails } from "../../../test/support/in-memory-import";
import { createMail, createTopicDiff, formatPatch } from "../../../test/support/mail-builders";

/** Formats the label and the branch sets of the single version derived from `names`, such as "v2 main:2 pg17:1". */
async function describeVersion(names, subject) {
  const diff = createTopicDiff("lexer");
  const files = names.map((name) => ({ name: `${name}.patch`, content: subject ? formatPatch(subject, diff) : diff }));
  const [{ versions, sidePatches }] = deriveAllSeries(await parseMails([createMail({ id: "first", files })]));
  expect([versions.length, sidePatches.length]).toEqual([1, 0]);
  const sets = [versions[0], ...versions[0].otherSets];
  return [versions[0].label ?? "-", ...sets.map((set) => `${set.branch ?? "main"}:${set.patches.length}`)].join(" ");
}

test.each([
  [["v2-0001-Fix-a-leak-REL_17_STABLE"], "v2 REL_17_STABLE:1"],
  [["0001-Fix-a-leak-pg17"], "- pg17:1"],
  [["fix-leak-pg17-v3"], "v3 pg17:1"],
  [["pg17-fix-leak"], "- pg17:1"],
  [["v2-REL9_6_STABLE-0001-Fix-a-leak"], "v2 REL9_6_STABLE:1"],
  [["0001-Fix-the-main-loop-pg17", "0002-Test-it-pg17"], "- pg17:2"],
  [["fix-master", "fix-v18", "fix-v17"], "- main:1 v18:1 v17:1"],
  [["v2-0001-Fix-master", "v2-0001-Fix-v18", "v2-0001-Fix-v17"], "v2 main:1 v18:1 v17:1"],
  [["master-0001-Fix", "master-0002-Test", "v17-0001-Fix", "v17-0002-Test"], "- main:2 v17:2"],
  [["fix-v17", "fix-v18"], "- v18:1 v17:1"],
  [["v12-0001-Fix", "v12-0001-Fix-v17"], "v12 main:1 v17:1"],
  [["v12-0001-Fix", "v11-PG17-0001-Fix"], "v12 main:1 PG17:1"],
  [["v2-0001-Fix", "v2-PG17-PG18-0001-Fix"], "v2 main:1 PG18:1 PG17:1"],
  [["v2-0001-Fix-PG17-PG18"], "v2 PG18:1 PG17:1"],
  [["v2-0001-Fix-pg14-16"], "v2 pg16:1 pg15:1 pg14:1"],
  [["v2-0001-Fix-pg14-and-pg16"], "v2 pg16:1 pg14:1"],
  [["fix-master-pg18", "fix-pg17"], "- main:1 pg18:1 pg17:1"],
  [["fix-v17"], "v17 main:1"],
  [["v17-0001-Fix", "v17-0002-Test"], "v17 main:2"],
  [["v2-master-0001-Drop-pg12"], "v2 main:1"],
  [["v2-0001-pg_dump"], "v2 main:1"],
])("%j yield the version %j, with or without a commit message", async (names, expected) => {
  expect(await describeVersion(names, "Fix a leak")).toBe(expected);
  expect(await describeVersion(names, null)).toBe(expected);
});

test.each([
  ["0001-Update-the-notes-for-PG17", "Update the notes for PG17", "- main:1"],
  ["0001-Fix-a-leak-PG17", "Fix a leak (PG17)", "- PG17:1"],
  ["upgrade-from-pg12", null, "- main:1"],
  ["fix-pg12-upgrade", null, "- main:1"],
])("%s with the subject %j yields the version %j", async (name, subject, expected) => {
  expect(await describeVersion([name], subject)).toBe(expected);
});

test("a release in a file name is not a target branch if it comes from the commit subject", async () => {
  const wordsArbitrary = fc.array(fc.constantFrom("Fix", "for", "pg16", "PG17", "master", "v18", "12"), {
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(wordsArbitrary, async (subject) => {
      expect(await describeVersion([`v2-0001-${subject.join("-")}`], subject.join(" "))).toBe("v2 main:1");
    }),
  );
});
