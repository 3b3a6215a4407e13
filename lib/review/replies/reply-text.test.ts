import { expect, test } from "vitest";
import { convertMarkdownToPlainText } from "./reply-text";

const LONG_LINE = "\tresult = table_tuple_lock(relation, tid, snapshot, slot, command, mode, policy, flags, &failure);";

test("lines that only resemble a code fence are preserved", () => {
  const note = ["```SELECT 1``` crashes.", "```", "~~~^~~~", "~~~", "```", "Please fix."];
  expect(convertMarkdownToPlainText(note.join("\n")).split("\n")).toEqual([note[0], "    ~~~^~~~", "    ~~~", note[5]]);
});

test("Markdown is wrapped for a mail, but not its code or its links", () => {
  const link = `https://example.org/${"x".repeat(80)}`;
  const lines = convertMarkdownToPlainText(`- ${"word ".repeat(20)}\n\`\`\`c\n${LONG_LINE}\n\`\`\`\nSee ${link}`).split(
    "\n",
  );
  expect(lines).toEqual([
    `- ${"word ".repeat(14).trim()}`,
    `  ${"word ".repeat(6).trim()}`,
    `    ${LONG_LINE}`,
    "See",
    link,
  ]);
});
