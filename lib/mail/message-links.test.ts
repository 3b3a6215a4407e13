import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractLinkedMessageIds, extractTrailerMessageIds } from "./message-links";

test.each([
  "See https://example.org/message-id/a%2Bb%40example.org.",
  "(https://example.org/message-id/flat/a+b@example.org#c@example.org)",
  "<https://example.org/m/a+b@example.org>",
  "https://example.org/m/flat/a+b@example.org",
  "https://example.org/m/flat/a%2Bb%40example.org#41d8396a",
  "https://example.org/m/raw/a+b@example.org",
  "https://example.org/m/example.org/m/a+b@example.org",
  "https://example.org/m/https://www.example.org/message-id/flat/a+b@example.org",
  "[1]: https://example.org/devel/a+b@example.org/T/#u",
  "https://example.org/topics/7#message-id-a+b@example.org",
  "https://example.org/r/a+b@example.org?x=1, https://example.org/m/a+b@example.org",
])("extracts the one Message-ID that %j links to", (text) => {
  expect(extractLinkedMessageIds(text)).toEqual(["a+b@example.org"]);
});

test("email addresses and other links yield no Message-IDs", () => {
  expect(
    extractLinkedMessageIds("author@example.org https://author@example.org/a https://example.org/@scope?to=a@b"),
  ).toEqual([]);
});

test("extracts Message-IDs only from the trailers of a commit message", () => {
  const message = [
    "Unlike https://example.org/m/prose@x, this works.",
    "Discussion: https://example.org/m/a@x",
    "  https://example.org/m/b@x",
    "Link: https://example.org/r/c@x",
    "Message-ID: <d@x> (the report)",
    "Discussion: e@x",
    "Discussion of the test: https://example.org/m/flat/f/g@x",
    "Reviewed-by: Reviewer <reviewer@example.org>",
  ];
  expect(extractTrailerMessageIds(message.join("\n"))).toEqual(["a@x", "b@x", "c@x", "d@x", "e@x", "f/g@x"]);
});

test("any text yields only normalized, non-empty Message-IDs", async () => {
  const fragmentArbitrary = fc.constantFrom(
    ..."%@/#<> \n",
    "https://x/m/",
    "https://x/#message-id-",
    "%20",
    "%00",
    "%40",
    "\nLink: ",
  );
  await fc.assert(
    fc.property(
      fc.array(fc.oneof(fragmentArbitrary, fragmentArbitrary, fc.string()), { size: "medium" }),
      (fragments) => {
        const ids = [...extractLinkedMessageIds(fragments.join("")), ...extractTrailerMessageIds(fragments.join(""))];
        expect(ids.filter((id) => !/^[^\s<>\p{Cc}]+$/u.test(id))).toEqual([]);
      },
    ),
  );
});
