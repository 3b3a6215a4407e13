import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  createMail,
  createMbox,
  createPatchAttachment,
  createTopicDiff,
  formatPatch,
} from "../../../test/support/mail-builders";
import { AppError } from "../../util/app-error";
import { isNotMailError } from "./not-mail-error";
import { splitMbox } from "./split-mbox";

async function splitChunks(...chunks) {
  const mails = await Array.fromAsync(splitMbox(chunks.map((chunk) => Buffer.from(chunk, "latin1"))));
  return mails.map(({ raw }) => raw.toString("latin1"));
}

const SEPARATOR = "From author@example.org Mon Feb  2 09:00:00 2026";
const [firstMail, secondMail] = [createMail({ id: "first" }), createMail({ id: "second", replyTo: "first" })];
const toCrlf = (text) => text.replaceAll("\n", "\r\n");

test.each([
  SEPARATOR,
  "From author at example.org  Mon Feb  2 09:00:00 2026",
  "From - Mon Feb 02 09:00:00 2026",
  "From 1790000000000000000@xxx Mon Feb 02 09:00:00 +0000 2026",
  "From author@example.org Mon, 2 Feb 2026 09:00:00 +0000",
  "From MAILER-DAEMON",
  "From ",
  `From ${"0".repeat(40)} Mon Sep 17 00:00:00 2001`,
])("splits at '%s', with either line ending, and with or without a blank line before it", async (separator) => {
  const file = `${separator}\n${firstMail}\n${separator}\n${secondMail}\n`;
  expect(await splitChunks(file)).toEqual([firstMail, secondMail]);
  expect(await splitChunks(toCrlf(file))).toEqual([firstMail, secondMail].map(toCrlf));
  expect(await splitChunks(`\xEF\xBB\xBF\n${separator}\n${firstMail}${separator}\n${secondMail}`)).toEqual([
    firstMail,
    secondMail,
  ]);
});

test("removes one > from each escaped From line", async () => {
  const text = createMail({ body: "From here\n>From there\n>>From afar\n> From a quote" });
  expect(await splitChunks(createMbox([text, secondMail]))).toEqual([text, secondMail]);
});

const createPlainPart = (content) => ({ name: "file", content, encoding: "7bit" });
const pastedMbox = `${SEPARATOR}\n${firstMail}`;

test.each([
  ["prose", { body: "Text.\n\nFrom what I see, it works.\nNote: it is slow." }],
  ["prose above pasted headers", { body: "From the other list:\nDate: last week\nSubject: A crash\n\nText." }],
  ["a pasted patch", { body: formatPatch("Change lexer", createTopicDiff("lexer")) }],
  [
    "attached patches",
    { files: [1, 2].map((number) => createPlainPart(createPatchAttachment("v1", number, "lexer").content)) },
  ],
  ["an attached mbox", { files: [createPlainPart(`${pastedMbox}\n${pastedMbox}`)] }],
  ["a mail within its Content-Length", { body: pastedMbox, headers: { "Content-Length": pastedMbox.length + 1 } }],
])("does not split at the unescaped From of %s", async (_, fields) => {
  const text = createMail({ id: "outer", ...fields });
  expect(await splitChunks(createMbox([text, secondMail], { escapes: false }))).toEqual([text, secondMail]);
  expect(await splitChunks(text)).toEqual([text]);
});

test.each([
  ["lacks its closing boundary", createMail({ files: [createPlainPart("Text.")] }).replace("--mixed--\n", "")],
  ["declares too large a Content-Length", createMail({ headers: { "Content-Length": 100_000 } })],
  ["has no headers", "Only text.\n"],
])("a mail that %s does not absorb the following mails", async (_, malformedMail) => {
  const followingMails = [secondMail, createMail({ files: [createPlainPart("More.")] }), ...Array(120).fill(firstMail)];
  expect(await splitChunks(createMbox([malformedMail, ...followingMails]))).toEqual([malformedMail, ...followingMails]);
});

test.each([
  ["", "it is empty"],
  ["<html>Sign in</html>", "it does not start with mail headers"],
  [pastedMbox.replaceAll("\n", "\r"), "CR alone"],
  [createTopicDiff("lexer"), "it is a bare diff"],
  ["\xFF\xFEF\0r\0", "UTF-16"],
])("rejects file %# as not mail, with the cause", async (file, cause) => {
  const error = await splitChunks(file).catch((error) => error);
  expect(error).toMatchObject({ code: "bad-input", message: expect.stringContaining(cause) });
  expect(isNotMailError(error)).toBe(true);
});

test("isNotMailError depends on the error's type, not on its message", () => {
  expect(isNotMailError(new AppError("bad-input", "This is not mail: it is empty."))).toBe(false);
});

const lineArbitrary = fc.oneof(
  fc.constantFrom("", "From ", ">From x", "From me", SEPARATOR, "--mixed", "--mixed--", "Content-Length: 40", "\r"),
  fc.constantFrom(pastedMbox, formatPatch("Change", ""), "Content-Type: multipart/mixed; boundary=mixed"),
  fc.string({ unit: "binary-ascii" }),
);
const textArbitrary = fc.array(lineArbitrary, { maxLength: 30, size: "max" }).map((lines) => lines.join("\n"));

test("any mails round-trip through an mboxrd file byte for byte", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(textArbitrary, { minLength: 1 }), async (bodies) => {
      const mails = bodies.map((body) => createMail({ body }));
      expect(await splitChunks(createMbox(mails))).toEqual(mails);
    }),
  );
});

test("any text yields the same mails or the same error, regardless of chunk size", async () => {
  const getSplitOutcome = (chunks) =>
    splitChunks(...chunks).catch((error) => (error.code === "bad-input" ? error : Promise.reject(error)));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("", pastedMbox),
      textArbitrary,
      fc.integer({ min: 1, max: 40 }),
      async (prefix, suffix, chunkSize) => {
        const file = prefix + suffix;
        expect(await getSplitOutcome(file.match(new RegExp(`.{1,${chunkSize}}`, "gs")) ?? [])).toEqual(
          await getSplitOutcome([file]),
        );
      },
    ),
  );
});

test("splitting removes only separators, escapes and blank lines", async () => {
  const getContentLines = (text) => text.split("\n").filter((line) => !/^(>*From |\r?$)/.test(line));
  await fc.assert(
    fc.asyncProperty(textArbitrary, async (suffix) => {
      const file = `${pastedMbox}${suffix}\n`;
      expect((await splitChunks(file)).flatMap(getContentLines)).toEqual(getContentLines(file));
    }),
  );
});
