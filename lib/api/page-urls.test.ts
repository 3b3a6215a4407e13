import { expect, test } from "vitest";
import { getChangesPagePath, getConcernPagePath, getMailPagePath, getProbePagePath } from "./page-urls";

test.each([
  [getMailPagePath("a/b@c"), "thread?mail=a%2Fb%40c#a%2Fb%40c"],
  [getConcernPagePath(3), "concerns#concern-3"],
  [getProbePagePath(4), "concerns#probe-4"],
  [getChangesPagePath(2), "changes/2"],
  [getChangesPagePath(2, { patch: null, against: 1 }), "changes/2?against=1"],
])("the stored page path %s keeps its format", (path, expectedPath) => {
  expect(path).toBe(expectedPath);
});
