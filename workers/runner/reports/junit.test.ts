import { expect, test } from "vitest";
import { parseJunit } from "./junit";

const getNames = (xml) => parseJunit(xml).tests.map(({ name }) => name);
const createSuite = (name, content) => `<testsuite name="${name}">${content}</testsuite>`;

test.each(['classname=""', "", 'classname="test"'])("a test with %j is named by its suites", (attribute) => {
  const testcase = `<testcase ${attribute} name="opens"/>`;
  const writer = createSuite("io", createSuite("Writer", testcase));
  expect(getNames(`<testsuites name="all">${createSuite("Reader", testcase)}${writer}</testsuites>`)).toEqual([
    "Reader.opens",
    "io.Writer.opens",
  ]);
  expect(getNames(writer)).toEqual(["io.Writer.opens"]);
});

test("a classname names a test, with the suite or file only where it is ambiguous", () => {
  const testcase = '<testcase classname="Page" name="loads"/>';
  const reports = [
    createSuite("firefox", `${testcase}<testcase classname="Page" name="prints"/>`),
    createSuite("chromium", testcase),
    '<testsuites><testcase name="top" file="a.js"/><testcase name="top" file="b.js"/></testsuites>',
  ];
  expect(getNames(reports.map((report) => `<?xml version="1.0"?>${report}`).join("\n")).sort()).toEqual([
    "Page.prints",
    "a.js/top",
    "b.js/top",
    "chromium/Page.loads",
    "firefox/Page.loads",
  ]);
});

test.each([
  ["CTest", 'status="run"', "", "passed", undefined],
  ["CTest", 'status="disabled"', "<system-out>Disabled</system-out>", "skipped", "disabled"],
  ["CTest", 'status="notrun"', '<skipped message="SKIP_RETURN_CODE=77"/>', "skipped", "SKIP_RETURN_CODE=77"],
  ["CTest", 'status="fail"', '<failure message=""/>', "failed", ""],
  ["GoogleTest", 'status="notrun" result="suppressed"', "", "skipped", "notrun"],
  ["GoogleTest", 'status="run" result="skipped"', "", "skipped", "skipped"],
  ["GoogleTest", 'status="run"', '<failure message="a">a</failure><failure message="b">b</failure>', "failed", "a\nb"],
  ["pytest", "", '<skipped type="pytest.skip" message="no db">t.py:4: no db</skipped>', "skipped", "no db"],
  ["pytest", "", '<skipped message="no db"/><error message="teardown"/>', "failed", "teardown"],
  ["node --test", "", '<skipped type="todo" message="true"/><failure message="1"/>', "skipped", "TODO"],
  ["Surefire", "", "<skipped/>", "skipped", undefined],
  ["Surefire", "", "<skipped>assumption is false</skipped>", "skipped", "assumption is false"],
  ["Surefire", "", '<flakyFailure message="once"/>', "passed", undefined],
  ["a status alone", 'status="FAILED"', "", "failed", ""],
])("%s: %s %s is %s", (_tool, attributes, content, status, detail) => {
  const xml = createSuite("ring", `<testcase classname="Ring" name="wraps" ${attributes}>${content}</testcase>`);
  expect(parseJunit(xml).tests).toEqual([{ name: "Ring.wraps", status, detail }]);
});
