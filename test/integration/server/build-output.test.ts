import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY_ROOT } from "../../support/test-server";

test("the web build, which the package includes, is not a copy of the checkout", () => {
  const names = readdirSync(join(REPOSITORY_ROOT, "dist/web"));
  expect(names).toContain("server.js");
  expect(names).not.toContain("README.md");
});
