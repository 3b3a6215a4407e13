import { parse } from "node:path/posix";
import picomatch from "picomatch";
import type { TestsView } from "../../api/schemas/series";
import type { ChangedFile } from "../../git/changed-files";

/** "join_1.out" is an alternative output of the test "join". */
const getTestName = ({ path }: ChangedFile): string => parse(path).name.replace(/_\d$/, "");
const isAlternativeOutputFile = (file: ChangedFile): boolean => getTestName(file) !== parse(file.path).name;

/** New cases add lines to a test and to its output. Any other change to that output is a change in behaviour. */
export function classifyExpectedOutputChanges(
  globs: readonly string[],
  files: readonly ChangedFile[],
): TestsView["expectedOutput"] {
  if (files.length === 0) return { edited: [], extended: [] };
  const isExpectedOutput = picomatch([...globs], { dot: true });
  const { output: outputFiles = [], other: otherFiles = [] } = Object.groupBy(files, ({ path }) =>
    isExpectedOutput(path) ? "output" : "other",
  );
  // A test's input is in the same directory as its output, or in a sibling directory.
  const belongsToSameTest = (file: ChangedFile, input: ChangedFile): boolean =>
    getTestName(input) === getTestName(file) && input.path.startsWith(file.path.replace(/([^/]*\/)?[^/]*$/, ""));
  // Unless the test is new too, an added alternative output lets an existing test pass with different results.
  const isAlternativeForExistingTest = (file: ChangedFile): boolean =>
    isAlternativeOutputFile(file) &&
    !files.some(
      (sibling) =>
        sibling.change === "added" &&
        belongsToSameTest(file, sibling) &&
        !(isAlternativeOutputFile(sibling) && parse(sibling.path).ext === parse(file.path).ext),
    );
  const { edited = [], extended = [] } = Object.groupBy(
    outputFiles.filter((file) => file.change !== "added" || isAlternativeForExistingTest(file)),
    (file) =>
      file.change === "extended" && otherFiles.some((input) => belongsToSameTest(file, input)) ? "extended" : "edited",
  );
  return { edited: edited.map(({ path }) => path), extended: extended.map(({ path }) => path) };
}
