import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createStatements, getChangedLines, joinLines, parseFileViews } from "@/test/support/diff-lines";
import { composePatches } from "./compose-patches";
import { computeInterdiff } from "./interdiff";

const BASE_LINES = createStatements("base", 40);

const createDisplayDiff = (before, after, path = "a.c") =>
  parseFileViews(
    createTwoFilesPatch(`a/${path}`, `b/${path}`, joinLines(before), joinLines(after), "", "", { context: 3 }),
  );

const editsArbitrary = fc.array(fc.record({ start: fc.nat(60), removed: fc.nat(3), added: fc.nat(3) }), {
  minLength: 1,
  maxLength: 4,
});

function applyEdits(lines, edits, name) {
  return edits.reduce(
    (currentLines, { start, removed, added }, index) =>
      currentLines.toSpliced(start % currentLines.length, removed, ...createStatements(`${name}_${index}`, added)),
    lines,
  );
}

/** Returns the file's lines after all patches, and the composed diff. */
function createPatchSeries(base, patches, name) {
  const states = [base];
  for (const [index, edits] of patches.entries()) states.push(applyEdits(states.at(-1), edits, `${name}${index}`));
  const layers = states
    .slice(1)
    .map((state, index) => ({ files: createDisplayDiff(states[index], state), isIncluded: true }));
  return { finalLines: states.at(-1), files: composePatches(layers) };
}

function listExpectedChanges(before, after) {
  const listMissingLines = (prefix, lines, otherLines) =>
    lines.filter((line) => !otherLines.includes(line)).map((line) => prefix + line);
  return [...listMissingLines("+", after, before), ...listMissingLines("-", before, after)].sort();
}

const patchesArbitrary = fc.array(editsArbitrary, { minLength: 1, maxLength: 4 });

test("composed patches equal the diff from the base to the final file, with correct line numbers", () => {
  fc.assert(
    fc.property(patchesArbitrary, (edits) => {
      const { finalLines, files } = createPatchSeries(BASE_LINES, edits, "own");
      expect(getChangedLines(files).sort()).toEqual(listExpectedChanges(BASE_LINES, finalLines));
      for (const { oldNumber, newNumber, text } of files[0]?.lines ?? []) {
        if (oldNumber) expect(BASE_LINES[oldNumber - 1]).toBe(text);
        if (newNumber) expect(finalLines[newNumber - 1]).toBe(text);
      }
    }),
  );
});

describe("computeInterdiff", () => {
  test("reports exactly the lines in which the resulting files differ", () => {
    fc.assert(
      fc.property(patchesArbitrary, patchesArbitrary, (first, second) => {
        const [before, after] = [
          createPatchSeries(BASE_LINES, first, "old"),
          createPatchSeries(BASE_LINES, second, "new"),
        ];
        expect(getChangedLines(computeInterdiff(before.files, after.files)).sort()).toEqual(
          listExpectedChanges(before.finalLines, after.finalLines),
        );
      }),
    );
  });

  test("is empty after a squash onto a base with new lines above", () => {
    fc.assert(
      fc.property(patchesArbitrary, (edits) => {
        const { finalLines, files } = createPatchSeries(BASE_LINES, edits, "own");
        const upstreamLines = createStatements("upstream", 9);
        expect(
          computeInterdiff(
            files,
            createDisplayDiff([...upstreamLines, ...BASE_LINES], [...upstreamLines, ...finalLines]),
          ),
        ).toEqual([]);
      }),
    );
  });

  test("omits a context line that the base changed", () => {
    const rebased = BASE_LINES.with(9, "\trenamed(argument);");
    const before = createDisplayDiff(BASE_LINES, BASE_LINES.toSpliced(11, 0, "\tcheck(old);"));
    expect(
      getChangedLines(computeInterdiff(before, createDisplayDiff(rebased, rebased.toSpliced(11, 0, "\tcheck(new);")))),
    ).toEqual(["-\tcheck(old);", "+\tcheck(new);"]);
  });

  test.each([9, 10, 12, 13, 30])("reports the same lines added at a different index (%i)", (newIndex) => {
    const block = createStatements("check", 4);
    const [before, after] = [11, newIndex].map((insertIndex) =>
      createDisplayDiff(BASE_LINES, BASE_LINES.toSpliced(insertIndex, 0, ...block)),
    );
    expect(getChangedLines(computeInterdiff(before, after)).sort()).toEqual(
      ["+", "-"].flatMap((prefix) => block.map((line) => prefix + line)),
    );
  });

  test("reports lines that moved out of a block", () => {
    const base = BASE_LINES.with(11, "}");
    const [before, after] = [11, 12].map((insertIndex) =>
      createDisplayDiff(base, base.toSpliced(insertIndex, 0, ...createStatements("check", 4))),
    );
    expect(getChangedLines(computeInterdiff(before, after))).toHaveLength(8);
  });

  test("reports a binary file that differs", () => {
    const createBinaryDiff = (blob) =>
      parseFileViews(
        `diff --git a/x.png b/x.png\nindex 1111111..${blob} 100644\nBinary files a/x.png and b/x.png differ\n`,
      );
    expect(computeInterdiff(createBinaryDiff("2222222"), createBinaryDiff("2222222"))).toEqual([]);
    expect(computeInterdiff(createBinaryDiff("2222222"), createBinaryDiff("3333333"))).toMatchObject([
      { path: "x.png" },
    ]);
  });
});
