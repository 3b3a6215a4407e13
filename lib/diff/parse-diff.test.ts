import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createFileDiff, createTopicDiff } from "../../test/support/mail-builders";
import { formatGitDiff } from "./format-git-diff";
import { getFileDiffPath, parseDiff } from "./parse-diff";

const HUNK = "@@ -1 +1 @@\n-old\n+new\n";
const CONTEXT_HUNK = "***************\n*** 1 ****\n! old\n--- 1 ----\n! new\n";
const NEW_HUNK = "@@ -0,0 +1 @@\n+new\n";
const NEW_CONTEXT_HUNK = "***************\n*** 0 ****\n--- 1 ----\n+ new\n";
const GIT_DIFF_LINE = "diff --git a/src/a.c b/src/a.c\n";
const TIMESTAMP = "2026-02-02 09:00:00.000000000 +0000";
const normalizeDiff = (text) => formatGitDiff(parseDiff(text).files).toString("latin1");

test.each([
  ["git", `${GIT_DIFF_LINE}--- a/src/a.c\n+++ b/src/a.c\n${HUNK}`],
  ["git without prefixes", `diff --git src/a.c src/a.c\n--- src/a.c\n+++ src/a.c\n${HUNK}`],
  ["git with mnemonic prefixes", `diff --git i/src/a.c w/src/a.c\n--- i/src/a.c\n+++ w/src/a.c\n${HUNK}`],
  [
    "two trees",
    `diff -ru old/src/a.c new/src/a.c\n--- old/src/a.c\t${TIMESTAMP}\n+++ new/src/a.c\t${TIMESTAMP}\n${HUNK}`,
  ],
  ["a backup, with tabs expanded", `--- ./src/a.c.orig   ${TIMESTAMP}\n+++ ./src/a.c   ${TIMESTAMP}\n${HUNK}`],
  ["Subversion", `Index: src/a.c\n=========\n--- src/a.c\t(revision 7)\n+++ src/a.c\t(working copy)\n${HUNK}`],
  [
    "CVS",
    `Index: src/a.c\n=========\nRCS file: /cvs/src/a.c,v\nretrieving revision 1.2\ndiff -c -r1.2 a.c\n*** a.c\t1.2\n--- a.c\n${CONTEXT_HUNK}`,
  ],
  ["diff -c", `*** a/src/a.c\tMon Feb  2 09:00:00 2026\n--- b/src/a.c\tMon Feb  2 09:00:00 2026\n${CONTEXT_HUNK}`],
  [
    "an external diff tool that marks every file as new",
    `${GIT_DIFF_LINE}new file mode 100644\n*** a/src/a.c\n--- b/src/a.c\n${CONTEXT_HUNK}`,
  ],
])("parses the same change from %s, with either line ending", (_, text) => {
  const expected = createFileDiff("src/a.c", ["new"], { removed: ["old"] });
  expect(normalizeDiff(`Why.\n\n${text}-- \nAuthor\n`)).toBe(expected);
  expect(normalizeDiff(text.replaceAll("\n", "\r\n"))).toBe(expected);
});

test.each([
  ["diff --git a/a.c b/b c.c\nsimilarity index 100%\nrename from a.c\nrename to b c.c\n", "a.c", "b c.c"],
  ["diff --git a/a.c b/b.c\nsimilarity index 100%\ncopy from a.c\ncopy to b.c\n", "a.c", "b.c"],
  ["diff --git a/a b.sh b/a b.sh\nold mode 100644\nnew mode 100755\n", "a b.sh", "a b.sh"],
  [`${GIT_DIFF_LINE}new file mode 100644\nindex 0000000..e69de29\n`, null, "src/a.c"],
  [`${GIT_DIFF_LINE}deleted file mode 100644\nindex e69de29..0000000\n`, "src/a.c", null],
  [`${GIT_DIFF_LINE}index 1..2\nBinary files a/src/a.c and b/src/a.c differ\n`, "src/a.c", "src/a.c"],
  [`${GIT_DIFF_LINE}index 1..2\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\n`, "src/a.c", "src/a.c"],
  [`--- /dev/null\n+++ b/src/a.c\n${NEW_HUNK}`, null, "src/a.c"],
  [`--- old/a.c\t1970-01-01 01:00:00.000000000 +0100\n+++ new/a.c\t${TIMESTAMP}\n${NEW_HUNK}`, null, "a.c"],
  [`*** old/a.c\tWed Dec 31 16:00:00 1969\n--- new/a.c\t${TIMESTAMP}\n${NEW_CONTEXT_HUNK}`, null, "a.c"],
  [`--- src/a.c\t(nonexistent)\n+++ src/a.c\t(working copy)\n${NEW_HUNK}`, null, "src/a.c"],
])("parses the paths in %j", (text, oldPath, newPath) => {
  expect(parseDiff(text)).toMatchObject({ files: [{ oldPath, newPath }], damage: null });
});

test("decodes a path that git quoted", () => {
  const text = 'diff --git "a/\\303\\251\\t.c" "b/\\303\\251\\t.c"\nold mode 100644\nnew mode 100755\n';
  expect(parseDiff(text).files.map(getFileDiffPath)).toEqual(["é\t.c"]);
});

test("keeps the carriage returns of a file that has them", () => {
  const text = createFileDiff("run.bat", ["new\r"], { removed: ["old\r"], context: ["\r"] });
  expect([text, text.replaceAll("\n", "\r\n")].map(normalizeDiff)).toEqual([text, text]);
});

test.each([
  ["a quote", createTopicDiff("lexer").replace(/^/gm, "> ")],
  ["an indented diff", createTopicDiff("lexer").replace(/^/gm, "  ")],
  ["a hunk alone", HUNK],
  ["headers above quoted hunks", `${GIT_DIFF_LINE}index 1..2\n--- a/src/a.c\n+++ b/src/a.c\n> ${HUNK}`],
])("%s is not parsed as a diff", (_, text) => {
  expect(parseDiff(text).files).toEqual([]);
});

test.each([
  ["wrapped", createTopicDiff("lexer").replace("int lexer_line_2", "int\nlexer_line_2"), /incomplete at line 8/, false],
  ["cut off", createTopicDiff("lexer").replace(/.*\n$/, ""), /incomplete at line 9/, true],
  ["interrupted", `${createTopicDiff("lexer")}And then:\n${HUNK}`, /line 11 has no file header/, false],
  ["cut-off context", `*** a.c\n--- a.c\n***************\n*** 1,2 ****\n! old\n`, /incomplete at line 6/, true],
  [
    "wrapped and cut off",
    createTopicDiff("lexer").replace("int lexer_line_2", "int\nlexer_line_2") +
      createTopicDiff("parser").replace(/.*\n$/, ""),
    /incomplete at line 8/,
    true,
  ],
])("reports where a %s diff is damaged", (_, text, damage, isCutOff) => {
  expect(parseDiff(text)).toMatchObject({ damage: expect.stringMatching(damage), isCutOff });
});

const lineContentArbitrary = fc.oneof(
  fc.constantFrom("", "-- a/x", "++ b/x", "- ", HUNK.slice(0, 11), "** 1 ****"),
  fc.string(),
);
const hunkLinesArbitrary = fc
  .array(fc.tuple(fc.constantFrom(..." +-"), lineContentArbitrary).map(([prefix, text]) => prefix + text))
  .filter((lines) => lines.some((line) => line[0] !== " "));
const getSideLines = (lines, prefix) => lines.filter((line) => line[0] === " " || line[0] === prefix);

function formatContextHunk(lines) {
  const formatSide = (prefix, open, close) => {
    const sideLines = getSideLines(lines, prefix);
    const body = sideLines.some((line) => line[0] === prefix)
      ? sideLines.map((line) => `${line[0]} ${line.slice(1)}\n`)
      : [];
    return `${open} ${sideLines.length > 0 ? `1,${sideLines.length}` : 0} ${close}\n${body.join("")}`;
  };
  return `***************\n${formatSide("-", "***", "****")}${formatSide("+", "---", "----")}`;
}

test("arbitrary hunks and paths round-trip through the git format", async () => {
  const pathArbitrary = fc
    .string({ unit: fc.constantFrom(...'ab/ "\\\t\xE9'), minLength: 1 })
    .map((name) => `x${name}x`);
  await fc.assert(
    fc.property(pathArbitrary, fc.array(hunkLinesArbitrary, { minLength: 1 }), (path, linesByHunk) => {
      const hunks = linesByHunk.map((lines) => ({ oldStart: 1, newStart: 1, heading: "", lines }));
      const file = { oldPath: path, newPath: path, hunks, binary: [] };
      const text = formatGitDiff([{ ...file, gitHeaders: [] }]).toString("latin1");
      expect(parseDiff(`${text}-- \nAuthor\n`)).toMatchObject({ files: [file], damage: null });
    }),
  );
});

test("any context diff gives the same old and new lines as its unified form", async () => {
  const getBothSides = (lines) => [getSideLines(lines, "-"), getSideLines(lines, "+")];
  await fc.assert(
    fc.property(fc.array(hunkLinesArbitrary, { minLength: 1 }), (linesByHunk) => {
      const { files, damage } = parseDiff(`*** a.c\n--- a.c\n${linesByHunk.map(formatContextHunk).join("")}\n`);
      expect([damage, files[0].hunks.map(({ lines }) => getBothSides(lines))]).toEqual([
        null,
        linesByHunk.map(getBothSides),
      ]);
    }),
  );
});

test("for any sequence of diff lines, every hunk line has a diff prefix and the text starts with the preamble", async () => {
  const completeDiffs = [
    `--- a.c\n+++ a.c\n${HUNK}`,
    `*** a.c\n--- a.c\n${CONTEXT_HUNK}`,
    createTopicDiff("lexer"),
    NEW_CONTEXT_HUNK,
  ];
  const lines = [
    ...completeDiffs.flatMap((text) => text.split("\n")),
    "\\ No newline",
    "GIT binary patch",
    "new file mode 1",
  ];
  const fragmentArbitrary = fc.oneof(
    fc.constantFrom(...completeDiffs.map((text) => text.trimEnd())),
    fc.constantFrom(...lines),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(fragmentArbitrary, { size: "medium" }), (fragments) => {
      const text = fragments.join("\n");
      const { preamble, files } = parseDiff(text);
      const hunks = files.flatMap((file) => file.hunks);
      expect(hunks.flatMap((hunk) => hunk.lines).filter((line) => !/^[-+ \\].*$/.test(line))).toEqual([]);
      expect(text.startsWith(preamble)).toBe(true);
    }),
  );
});
