import { expect, test } from "vitest";
import { parseFileViews } from "@/test/support/diff-lines";
import { createFileDiff } from "@/test/support/mail-builders";
import { findTopicHints } from "./topic-hints";

test("calls in changed lines suggest topics, and those in comments and context do not", () => {
  const files = parseFileViews(
    createFileDiff("a.c", ["\t/* Not LockBuffer() */", "\tGetLatestSnapshot();"], { context: ["\tLockBuffer(b);"] }),
  );
  const hints = findTopicHints(files, { Snapshots: ["*Snapshot"], locking: ["Lock*"], other: [] });
  expect(hints).toEqual([{ topic: "snapshots", call: "GetLatestSnapshot", path: "a.c", line: 3 }]);
});
