import { expect, test } from "vitest";
import { buildApiPath, buildGitRemotePath } from "./paths";

test.each([
  ["a/b", "a%2Fb"],
  ["100%", "100%25"],
  ["a?b", "a%3Fb"],
  ["a#b", "a%23b"],
  ["a%2Fb", "a%252Fb"],
  ["{label}$&", "%7Blabel%7D%24%26"],
])("encodes the path parameter %s once", (series, expectedSegment) => {
  expect(buildApiPath("DELETE /series/{series}/labels/{label}", { series, label: 7 })).toBe(
    `/api/v1/series/${expectedSegment}/labels/7`,
  );
});

test("adds no question mark without a query", () => {
  expect(buildApiPath("GET /health")).toBe("/api/v1/health");
  expect(buildApiPath("GET /series", { query: { search: undefined } })).toBe("/api/v1/series");
});

test("percent-encodes query, and keeps its falsy values", () => {
  expect(buildApiPath("GET /account/inbox", { query: { unread: false, after: "" } })).toBe(
    "/api/v1/account/inbox?unread=false&after=",
  );
  expect(buildApiPath("DELETE /account/filters", { query: { name: "a b&c#" } })).toBe(
    "/api/v1/account/filters?name=a%20b%26c%23",
  );
});

test("form-encodes formQuery before query, and omits its falsy values", () => {
  expect(buildApiPath("GET /series", { query: { limit: 5 }, formQuery: { search: "a b", project: "" } })).toBe(
    "/api/v1/series?search=a+b&limit=5",
  );
});

test("builds the path of a git remote", () => {
  expect(buildGitRemotePath("postgres")).toBe("/api/v1/projects/postgres/git");
});
