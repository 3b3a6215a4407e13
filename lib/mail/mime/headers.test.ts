import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createParsedMail } from "../../../test/support/in-memory-import";
import { parseHeaderFields } from "./headers";

test.each([
  ["<a+b=c/d$e%f@example.org>", "a+b=c/d$e%f@example.org"],
  ["\n <long-\n\tid@example.org>", "long-id@example.org"],
  ["<id@example.org> (added by <postmaster@example.org>)", "id@example.org"],
  ["id@example.org", "id@example.org"],
  ["id@example.org (added by postmaster)", "id@example.org"],
  ["<<id@example.org>>", "id@example.org"],
  ["=?utf-8?q?=3Clong-?=\n =?utf-8?q?id=40example=2Eorg=3E?=", "long-id@example.org"],
])("parses the Message-ID in %j", async (value, expectedId) => {
  expect((await createParsedMail({ headers: { "Message-ID": value } })).messageId).toBe(expectedId);
  expect((await createParsedMail({ headers: { "In-Reply-To": value } })).ancestors).toEqual([expectedId]);
});

test.each([
  [null, "<a@x>,<b@x>, and also\n <c@x>", "a@x b@x c@x"],
  [null, "<a@x>,(from <author@example.org>) <b@x>", "a@x b@x"],
  [null, "a@x, b@x", "a@x b@x"],
  ["<b@x>", "<a@x> <b@x> <c@x>", "a@x c@x b@x"],
  ["<b@x> (Author <author@example.org>'s message of Monday)", null, "b@x"],
  ["<b@x>; from author@example.org on Monday", null, "b@x"],
  ["<b@x> from Author <author@example.org>", null, "b@x"],
  ['Message from Author <author@example.org> of "Mon, 02 Feb 2026." <b@x>', null, "b@x"],
  ['Message from Author of "Mon, 02 Feb 2026." <b@x>', null, "b@x"],
  ["Author <author@example.org> wrote <b@x>", "<a@x> <b@x>", "a@x b@x"],
  ["your message to devel@example.org", "<a@x>", "a@x"],
  ["null", "<>", ""],
  ["<first@example.org>", null, ""],
])("In-Reply-To %j and References %j yield the ancestors %j", async (inReplyTo, References, expectedIds) => {
  expect((await createParsedMail({ headers: { "In-Reply-To": inReplyTo, References } })).ancestors.join(" ")).toBe(
    expectedIds,
  );
});

const [AUTHOR, LIST] = ["Author <author@example.org>", "devel@example.org"];
const REWRITTEN_FROM = `"Author via Devel" <${LIST}>`;

test.each([
  { From: "Author <Author@Example.ORG>" },
  { From: "author@example.org (Author)" },
  { From: "=?iso-8859-1?q?Author?= <author@example.org>" },
  { From: "author at example.org (Author)" },
  { From: "Author <author at example.org>" },
  { From: AUTHOR, "Reply-To": LIST },
  { From: AUTHOR, "Reply-To": LIST, Cc: AUTHOR },
  { From: AUTHOR, "Reply-To": LIST, To: "reviewer@example.org", Cc: `${AUTHOR}, ${LIST}` },
  { From: REWRITTEN_FROM, "Reply-To": AUTHOR },
  { From: REWRITTEN_FROM, "Reply-To": AUTHOR, To: AUTHOR, Cc: LIST },
  { From: REWRITTEN_FROM, "Reply-To": `${LIST}, ${AUTHOR}` },
  { From: REWRITTEN_FROM, "Reply-To": LIST, Cc: `Reviewer <reviewer@example.org>, ${AUTHOR}` },
  { From: REWRITTEN_FROM, "Reply-To": "other@example.org", "X-Original-From": AUTHOR },
  { From: "Author via Relay <relay@example.org>", "Reply-To": `${LIST}, author@example.org` },
  { From: `Author <${LIST}>`, "X-Original-From": AUTHOR },
  { From: "Author <Devel@example.org>", "Reply-To": AUTHOR, Cc: AUTHOR },
  { From: `Author <${LIST}>`, "Reply-To": AUTHOR, To: "reviewer@example.org", Cc: LIST },
  { From: `Author <${LIST}>`, "Reply-To": AUTHOR, To: null, "List-Post": `<mailto:${LIST}>` },
])("finds the author in %j", async (headers) => {
  expect(await createParsedMail({ headers })).toMatchObject({
    senderName: "Author",
    senderAddress: "author@example.org",
  });
});

test.each([
  "Mon, 2 Feb 2026 10:30:00 +0100",
  "Mon, 2 Feb 2026 10:30:00 +0100 (Mitteleuropäische Zeit)",
  "Mon, 2 Feb 2026 10:30:00 +0100 CET",
  "Mon Feb 2 04:30:00 EST 2026",
  "Mon, 2 Feb 2026 9:30 AM",
  "Mon, 2 Feb 2026 04:30:00 EST",
  "2 Feb 26 9:30 GMT",
  "Mon, 2 Feb 2026 09:30:00",
  "Mon, 2 Feb 2026 09:30:00 XYZ",
  "Mon Feb 2 10:30:00 2026 +0100",
  "Mon, 2 Feb 2026 10:30:00 GMT+0100",
  "2026-02-02T10:30:00+01:00",
  "2026-02-02T09:30:00Z",
])("parses the date %j, regardless of the server's time zone", async (date) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await createParsedMail({ headers: { Date: date } })).date).toEqual(new Date("2026-02-02T09:30Z"));
});

test.each([
  null,
  "",
  "soon",
  "some day in week 12",
  "0",
  "Thu, 1 Jan 1970 00:00:00 +0000",
  "45 Feb 2026 99:00:00 +0000",
])("the invalid date %j falls back to Received, or to null", async (date) => {
  const Received = "from a.example.org (a; b)\n\tby b.example.org; Tue, 3 Feb 2026 08:00:00 +0000 (UTC)";
  expect((await createParsedMail({ headers: { Date: date, Received } })).date).toEqual(new Date("2026-02-03T08:00Z"));
  expect((await createParsedMail({ headers: { Date: date } })).date).toBeNull();
});

test.each([
  ["years ahead", "3 Feb 2036 08:00 +0000", "2026-02-03T08:00Z"],
  ["in the wrong time zone", "3 Feb 2026 08:00 -0800", "2026-02-03T08:00Z"],
  ["years behind", "1 Jan 2001 00:00 +0000", "2026-02-03T08:00Z"],
  ["minutes ahead", "3 Feb 2026 08:10 +0000", "2026-02-03T08:10Z"],
  ["weeks behind, as after moderation", "3 Jan 2026 08:00 +0000", "2026-01-03T08:00Z"],
])("a Date that is %s is checked against Received", async (_, date, expected) => {
  const Received = "by b.example.org; Tue, 3 Feb 2026 08:00:00 +0000";
  expect((await createParsedMail({ headers: { Date: date, Received } })).date).toEqual(new Date(expected));
});

test("one relay with a wrong clock does not override Date", () => {
  const headers = [
    { key: "received", value: "by c.example.org; 1 Jan 2001 00:00 +0000" },
    { key: "received", value: "by b.example.org; 3 Feb 2026 08:01 +0000" },
    { key: "date", value: "3 Feb 2026 08:00 +0000" },
  ];
  expect(parseHeaderFields(headers).date).toEqual(new Date("2026-02-03T08:00Z"));
});

test("any headers yield printable single-line fields, and no mail is its own ancestor", async () => {
  const keyArbitrary = fc.constantFrom(
    ..."from to cc reply-to x-original-from subject date received message-id in-reply-to references".split(" "),
  );
  const fragmentArbitrary = fc.constantFrom(
    ...'<>()",;:@\0\x1B\n \uD800',
    "<a@x>",
    AUTHOR,
    REWRITTEN_FROM,
    " at ",
    "=?utf-8?q?=0A=00?=",
    "2 Feb 2026 9:30",
  );
  const valueArbitrary = fc.array(fc.oneof(fragmentArbitrary, fc.string())).map((fragments) => fragments.join(""));
  await fc.assert(
    fc.property(fc.array(fc.record({ key: keyArbitrary, value: valueArbitrary })), (headers) => {
      const { messageId, ancestors, subject, senderName, senderAddress, date } = parseHeaderFields(headers);
      expect([messageId, ...ancestors, subject, senderName, senderAddress].join()).not.toMatch(/[\p{Cc}\p{Cs}]/u);
      expect([messageId, ...ancestors].join()).not.toMatch(/[\s<>]/);
      expect(ancestors).not.toContain(messageId);
      expect(Number(date)).not.toBeNaN();
    }),
  );
});
