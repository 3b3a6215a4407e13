import { addressParser, decodeWords } from "postal-mime";
import { decodeBinaryString } from "../../diff/parse-diff";
import { stripControlCharacters } from "../../util/sanitize";
import { sanitizeLine } from "../mime/headers";
import { type ParsedSubject, parseSubject } from "../subject";

interface CommitMessage {
  author: { name: string; address: string } | null;
  subject: string | null;
  part: ParsedSubject["part"];
  body: string;
}

/** Parses the headers and message that `git format-patch` writes before a diff. */
export function parseCommitMessage(preamble: string): CommitMessage {
  const text = decodeBinaryString(preamble).replace(/^\uFEFF?\s*(>?From [0-9a-f]{40,64} .*\n)?/, "");
  const headers = /^(From|Date|Subject): /.test(text) ? text.slice(0, /\n\n|$/.exec(text)?.index) : "";
  const getHeader = (name: string): string => new RegExp(`^${name}: (.*(?:\n[ \t].*)*)`, "m").exec(headers)?.[1] ?? "";
  const [author] = addressParser(sanitizeLine(getHeader("From")), { flatten: true });
  const [body = ""] = text.slice(headers.length).split(/^---$/m, 1);
  const { title, part } = parseSubject(sanitizeLine(decodeWords(getHeader("Subject").replace(/\s+/g, " "))));
  return {
    author: author?.address ? { name: sanitizeLine(author.name), address: sanitizeLine(author.address) } : null,
    subject: title || null,
    part,
    body: stripControlCharacters(body).trim(),
  };
}
