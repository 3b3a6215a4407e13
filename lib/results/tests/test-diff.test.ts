import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffTests, diffTestsBetweenVersions, findUnexpectedCrashReport, indexTestCases } from "./test-diff";

/** In `names`, "a" passes, "!b" fails, "~c" is aborted by a server crash, and "?d" is skipped. */
function createTestCases(names, unfinished = null, crash = null) {
  const tests = names.split(" ").map((name) => ({
    name: name.replace(/[!~?]/, ""),
    status: { "!": "failed", "~": "died", "?": "skipped" }[name[0]] ?? "passed",
  }));
  return indexTestCases("s", { kind: "test", tests, unfinished, crash });
}

test("classifies each test by its status on the base and on the version", () => {
  const [base, version] = [
    createTestCases("same broken !old !repaired gone"),
    createTestCases("same !broken !old repaired new !bad"),
  ];
  expect(diffTests({ base, version, baseRecheck: base, versionRecheck: version })).toEqual({
    newlyFailing: ["s/broken", "s/bad"],
    alreadyFailing: ["s/old"],
    fixed: ["s/repaired"],
    added: ["s/new", "s/bad"],
    removed: ["s/gone"],
    flaky: [],
  });
});

test("a failure is flaky if the test passes on the recheck, or fails on the recheck of the base", () => {
  const attempts = {
    base: createTestCases("a b c"),
    version: createTestCases("!a !b !c"),
    baseRecheck: createTestCases("a !b c"),
    versionRecheck: createTestCases("a !b !c"),
  };
  expect(diffTests(attempts)).toMatchObject({ newlyFailing: ["s/c"], flaky: ["s/a", "s/b"] });
});

test("an unfinished suite fails, and the tests that it never reached are not removed", () => {
  const version = createTestCases("a", "The suite exited with status 139.");
  expect(diffTests({ base: createTestCases("a b"), version, versionRecheck: version })).toMatchObject({
    newlyFailing: ["s/(whole suite)"],
    removed: [],
  });
});

test("a failed test stays failed if the recheck never reaches it", () => {
  const attempts = {
    base: createTestCases("a b"),
    version: createTestCases("a !b"),
    versionRecheck: createTestCases("a", "It crashed."),
  };
  expect(diffTests(attempts).newlyFailing).toEqual(["s/b"]);
});

test("tests aborted by a crash are in no list, unless only the first run crashed", () => {
  const [base, version] = [createTestCases("a b c"), createTestCases("!a ~b ~c")];
  expect(diffTests({ base, version, versionRecheck: createTestCases("!a b ~c") })).toMatchObject({
    newlyFailing: ["s/a"],
    flaky: [],
  });
  expect(diffTests({ base, version, versionRecheck: createTestCases("a b !c") })).toMatchObject({
    newlyFailing: ["s/c"],
    flaky: ["s/a"],
  });
});

const createCrashedTestCases = (names) => createTestCases(names, null, "TRAP");

test.each([
  ["in one test", "!a ~b", "!a ~b", { newlyFailing: ["s/a"], flaky: [] }],
  ["in another test each time", "!a b", "a !b", { newlyFailing: ["s/(crash)"], flaky: ["s/a", "s/b"] }],
  ["in no test", "a b", "a b", { newlyFailing: ["s/(crash)"], flaky: [] }],
])("a version that crashes twice, %s, fails", (_, first, second, changes) => {
  const base = createTestCases("a b");
  expect(
    diffTests({
      base,
      baseRecheck: base,
      version: createCrashedTestCases(first),
      versionRecheck: createCrashedTestCases(second),
    }),
  ).toMatchObject(changes);
});

test("a crash that passing tests cause on the base too is not reported", () => {
  const [base, version] = [createCrashedTestCases("a"), createCrashedTestCases("a")];
  expect(Object.values(diffTests({ base, version })).flat()).toEqual([]);
  expect([
    findUnexpectedCrashReport({ base, version }),
    findUnexpectedCrashReport({ base, version: createCrashedTestCases("!a") }),
  ]).toEqual([null, "TRAP"]);
});

test("a failure is new if the test was only aborted by a crash on the base", () => {
  const attempts = {
    base: createCrashedTestCases("!a ~b"),
    baseRecheck: createTestCases("a b"),
    version: createTestCases("a !b"),
    versionRecheck: createTestCases("a !b"),
  };
  expect(diffTests(attempts)).toMatchObject({ newlyFailing: ["s/b"], alreadyFailing: [] });
});

test("if the suite is unfinished on the base too, a version fails if it completes fewer tests", () => {
  const [longerRun, shorterRun] = [createTestCases("a b", "It hung."), createTestCases("a", "It hung.")];
  const diffAgainstBase = (version, versionRecheck) =>
    diffTests({ base: longerRun, baseRecheck: longerRun, version, versionRecheck });
  expect(diffAgainstBase(shorterRun, shorterRun)).toMatchObject({
    newlyFailing: ["s/(whole suite)"],
    alreadyFailing: [],
  });
  expect(diffAgainstBase(shorterRun, longerRun)).toMatchObject({
    newlyFailing: [],
    alreadyFailing: ["s/(whole suite)"],
  });
  expect(diffAgainstBase(longerRun, longerRun)).toMatchObject({
    newlyFailing: [],
    alreadyFailing: ["s/(whole suite)"],
  });
});

test("a test that is now skipped counts as removed", () => {
  expect(diffTests({ base: createTestCases("a ?b c"), version: createTestCases("?a ?b c") }).removed).toEqual(["s/a"]);
});

test("a test that fails only once on the base is neither fixed nor already failing", () => {
  expect(
    diffTests({
      base: createTestCases("!a !b !c"),
      baseRecheck: createTestCases("a b !c"),
      version: createTestCases("!a b c"),
    }),
  ).toMatchObject({
    alreadyFailing: [],
    fixed: ["s/c"],
    flaky: ["s/a", "s/b"],
  });
});

const createSuiteComparison = (base, first, second = first) => ({
  tests: createTestCases(first),
  changes: diffTests({
    base: createTestCases(base),
    version: createTestCases(first),
    versionRecheck: createTestCases(second),
  }),
});

test("upstream changes between two bases are not attributed to the later version", () => {
  const [previous, current] = [
    createSuiteComparison("a b !c old", "a b !c old"),
    createSuiteComparison("a !b c up", "!a !b c up"),
  ];
  expect(diffTestsBetweenVersions(previous, current)).toMatchObject({
    newlyFailing: ["s/a"],
    fixed: [],
    added: [],
    removed: [],
  });
});

test("compares two versions, and attributes a flaky test to neither", () => {
  const base = "a b c gone flaky e";
  const previous = createSuiteComparison(base, "a !b !c gone !flaky e", "a !b !c gone flaky e");
  expect(
    diffTestsBetweenVersions(previous, createSuiteComparison(base, "!a b !c new flaky !e", "!a b !c new flaky e")),
  ).toEqual({
    newlyFailing: ["s/a"],
    fixed: ["s/b"],
    alreadyFailing: ["s/c"],
    added: ["s/new"],
    removed: ["s/gone"],
    flaky: ["s/e"],
  });
});

test("each failure is in exactly one of newlyFailing, alreadyFailing and flaky", async () => {
  const suite = fc
    .array(fc.constantFrom("", "!"), { minLength: 1, maxLength: 5 })
    .map((prefixes) => createTestCases(prefixes.map((prefix, index) => prefix + index).join(" ")));
  await fc.assert(
    fc.property(fc.record({ base: suite, version: suite, baseRecheck: suite, versionRecheck: suite }), (attempts) => {
      const { newlyFailing, alreadyFailing, flaky } = diffTests(attempts);
      const hasFailed = (name) => attempts.version.get(name).status === "failed";
      expect([...newlyFailing, ...alreadyFailing, ...flaky.filter(hasFailed)].sort()).toEqual(
        [...attempts.version.keys()].filter(hasFailed),
      );
    }),
  );
});

test("a failure that only the second run reaches is not hidden by an unfinished first run", () => {
  const attempts = {
    base: createTestCases("a b"),
    version: createTestCases("a", "It timed out."),
    versionRecheck: createTestCases("a !b"),
  };
  expect(diffTests(attempts)).toMatchObject({ newlyFailing: ["s/b"], flaky: ["s/(whole suite)"] });
});
