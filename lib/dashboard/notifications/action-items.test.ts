import { expect, test } from "vitest";
import { computeActionItems } from "./action-items";

const AUTHOR = { id: "author", addresses: new Set(["author@example.org"]), reviewedMailIds: [] };

function computeKeys({ mailId = 7, key = "benchmark:Scan", text = "v1 regresses on Scan: 5% slower" } = {}) {
  const mail = { id: mailId, senderAddress: "author@example.org" };
  const blocker = { key, kind: "regression", text, page: "performance" };
  const snapshot = {
    series: { mails: [], versions: [{ number: 1, mailId, mailIds: [mailId], mail, complete: true }] },
    view: { concerns: [], reviewers: [], commitfest: [], turn: { obstacles: [blocker] } },
  };
  return computeActionItems(snapshot, AUTHOR).map((item) => item.key);
}

test("the key of a blocker's action item does not depend on the blocker's text", () => {
  expect(computeKeys()).toEqual(["fix 7 benchmark:Scan"]);
  expect(computeKeys({ text: "v1 regresses on Scan: 6% slower" })).toEqual(["fix 7 benchmark:Scan"]);
});

test("the key of a blocker's action item changes with the version and with the blocker", () => {
  expect(computeKeys({ mailId: 8 })).toEqual(["fix 8 benchmark:Scan"]);
  expect(computeKeys({ key: "build" })).toEqual(["fix 7 build"]);
});
