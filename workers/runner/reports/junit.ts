import { XMLParser } from "fast-xml-parser";
import type { TestCase } from "@/lib/runner-protocol/reports";
import type { TestReport } from "./test-report";

interface JunitElement {
  "@_name"?: string;
  "@_classname"?: string;
  "@_file"?: string;
  "@_status"?: string;
  "@_result"?: string;
  "@_type"?: string;
  "@_message"?: string;
  "#text"?: string;
  testsuites?: JunitElement[];
  testsuite?: JunitElement[];
  testcase?: JunitElement[];
  failure?: JunitElement[];
  error?: JunitElement[];
  skipped?: JunitElement[];
}

const xmlParser = new XMLParser({
  ignoreAttributes: false,
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

// CTest and GoogleTest report these in `status` or `result`, with no child element.
const SKIPPED_STATUS_PATTERN = /^(disabled|not[ _]?run|skip(ped)?|suppressed|ignored|pending)$/i;
const FAILED_STATUS_PATTERN = /^(fail(ed|ure)?|error)$/i;
// `node --test` gives every test this classname.
const PLACEHOLDER_CLASSNAME = "test";
// A suite's name is repeated in each of its tests.
const MAX_SUITE_PATH_LENGTH = 300;

interface LocatedTest {
  test: TestCase;
  /** Distinguishes the test from one with the same name elsewhere in the report. */
  location: string;
}

function joinNames(...names: (string | undefined)[]): string {
  return names.filter(Boolean).join(".");
}

function getTestCaseResult(element: JunitElement): Omit<TestCase, "name"> {
  const statuses = [element["@_status"] ?? "", element["@_result"] ?? ""];
  const [skipped] = element.skipped ?? [];
  if (skipped?.["@_type"] === "todo") return { status: "skipped", detail: "TODO" };
  const failureElements = [...(element.failure ?? []), ...(element.error ?? [])];
  if (failureElements.length > 0 || statuses.some((status) => FAILED_STATUS_PATTERN.test(status))) {
    const texts = failureElements.flatMap((failureElement) => [failureElement["@_message"], failureElement["#text"]]);
    return { status: "failed", detail: [...new Set(texts.filter(Boolean))].join("\n") };
  }
  const skippedStatus = statuses.find((status) => SKIPPED_STATUS_PATTERN.test(status));
  if (!skipped && !skippedStatus) return { status: "passed" };
  const reason = skipped?.["@_message"] || skipped?.["#text"] || skippedStatus;
  return { status: "skipped", ...(reason && { detail: reason }) };
}

function collectTests(tests: LocatedTest[], element: JunitElement, suitePath: string): void {
  for (const testcase of element.testcase ?? []) {
    const classname = testcase["@_classname"] === PLACEHOLDER_CLASSNAME ? "" : testcase["@_classname"];
    const name = joinNames(classname || suitePath, testcase["@_name"]);
    const location = joinNames(testcase["@_file"], classname && suitePath);
    tests.push({ test: { name, ...getTestCaseResult(testcase) }, location });
  }
  for (const suites of element.testsuites ?? []) collectTests(tests, suites, suitePath);
  for (const suite of element.testsuite ?? [])
    collectTests(tests, suite, joinNames(suitePath, suite["@_name"]).slice(0, MAX_SUITE_PATH_LENGTH));
}

/** A test is named `classname.name`, or `suite.name` without a classname. Only an ambiguous name gets a prefix. */
export function parseJunit(text: string): TestReport {
  const locatedTests: LocatedTest[] = [];
  collectTests(locatedTests, xmlParser.parse(text), "");
  const firstLocations = new Map(locatedTests.toReversed().map(({ test, location }) => [test.name, location]));
  const ambiguousNames = new Set(
    locatedTests
      .filter(({ test, location }) => firstLocations.get(test.name) !== location)
      .map(({ test }) => test.name),
  );
  const tests = locatedTests.map(({ test, location }) =>
    location && ambiguousNames.has(test.name) ? { ...test, name: `${location}/${test.name}` } : test,
  );
  return { tests, unfinished: null };
}
