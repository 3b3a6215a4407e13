import { expect, test } from "vitest";
import { parsePatch } from "../diff/parse-diff";
import { toFileViews } from "./file-view";

test("the status of a copy names its source file, including non-ASCII characters", () => {
  const diff = "diff --git a/é.c b/b.c\nsimilarity index 100%\ncopy from é.c\ncopy to b.c\n";
  expect(toFileViews(parsePatch(Buffer.from(diff)).files)[0].status).toContain("copied from é.c");
});
