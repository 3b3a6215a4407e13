import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isHigherVersionLabel, normalizeTitle, parseCoverSubject, parseSubject } from "./subject";

test.each([
  ["[PATCH]", null, null],
  ["[PATCH]:", null, null],
  ["[PATCH v4,07/12]", "v4", "7/12"],
  ["[RFC PATCH V3 0/2]", "v3", "0/2"],
  ["[PATCHv5]", "v5", null],
  ["[RFCv2 1/2]", "v2", "1/2"],
  ["[PATCHSETv2 0/2]", "v2", "0/2"],
  ["[devel] [PATCH 003/120]", null, "3/120"],
  ["[PATCH][v2][1/2]", "v2", "1/2"],
  ["[PATCH 2/3 -v2]", "v2", "2/3"],
  ["[PATCH 1 of 2 V2]", "v2", "1/2"],
  ["[PATCH 1 / 2]", null, "1/2"],
  ["[PATCH v5.1 RESEND]", "v5.1", null],
  ["[PATCH v20260202]", "v20260202", null],
  ["[PATCH 5.10/5.15 2/3]", null, "2/3"],
  ["[PATCH for-v6.2 1/2]", null, "1/2"],
  ["[PATCH for v6.2 v3]", "v3", null],
  ["[PATCH ipv6 v4l2]", null, null],
  ["[PATCH 0/0]", null, null],
])("%s has the label %s and is part %s", (tags, label, numbering) => {
  const [index, total] = numbering?.split("/").map(Number) ?? [];
  const [title, part] = ["Use v9 for 1/2 of [all] calls", numbering && { index, total }];
  expect(parseSubject(`${tags} ${title}`)).toEqual({ title, isReply: false, isTagged: true, label, part });
});

test.each(["Re:", "RE: re:", "Re :", "Re[2]:", "AW:", "Antw:", "Fwd:", "回复：", "[devel] Re:", "Re: [EXTERNAL] Re:"])(
  "%s marks a reply",
  (prefix) => {
    expect(parseSubject(`${prefix} [PATCH v2] A title`)).toMatchObject({
      isReply: true,
      label: "v2",
      title: "A title",
    });
  },
);

test("a patch that keeps the subject of a report is not a reply", () => {
  expect(parseSubject("[PATCH] Re: A crash")).toMatchObject({ isReply: false, title: "A crash" });
});

test.each([
  ["[PATCH 0/2] A faster lexer v3", "A faster lexer", "v3"],
  ["A faster lexer (V3)", "A faster lexer", "v3"],
  ["[PATCH v3 0/2] A faster lexer, v3", "A faster lexer", "v3"],
  ["[PATCH 0/2] A faster lexer - v3", "A faster lexer", "v3"],
  ["[PATCH 0/2] A faster lex() [v3]", "A faster lex()", "v3"],
  ["[PATCH v2 0/2] Speak protocol v3", "Speak protocol v3", "v2"],
  ["[PATCH 0/2] Speak IPv6", "Speak IPv6", null],
])("the cover %j has the title %j and the label %s", (subject, title, label) => {
  expect(parseCoverSubject(subject)).toMatchObject({ title, label });
});

test("labels compare as numbers", () => {
  const ascendingLabels = ["v1", "v2", "v5", "v5.1", "v5.10", "v10", "v20260202"];
  for (const [index, label] of ascendingLabels.entries()) {
    expect(ascendingLabels.filter((other) => isHigherVersionLabel(label, other))).toEqual(
      ascendingLabels.slice(0, index),
    );
  }
});

test("titles compare without case or punctuation, in any script", () => {
  expect(normalizeTitle(" Lexer: Größe_ändern (解析).")).toBe("lexer größe ändern 解析");
});

test("the title of any subject is a suffix of it, with no tags left", async () => {
  const fragmentArbitrary = fc.oneof(fc.constantFrom(..."[]/:. ", "[PATCH ", "Re:", "v2", "1/3", "0"), fc.string());
  await fc.assert(
    fc.property(fc.array(fragmentArbitrary), (fragments) => {
      const subject = fragments.join("");
      const { title, label } = parseSubject(subject);
      expect(subject.trimEnd().endsWith(title)).toBe(true);
      expect(parseSubject(title)).toEqual({ title, isReply: false, isTagged: false, label: null, part: null });
      expect(label ?? "v1").toMatch(/^v\d+(\.\d+)?$/);
      expect(title.startsWith(parseCoverSubject(subject).title)).toBe(true);
    }),
  );
});
