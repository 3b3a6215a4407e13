import { normalizeSearchText } from "../../series/search-text";
import { tokenizeWords, WORD_SEPARATOR_CLASS } from "./phrases";

const CHARS_BEFORE_MATCH = 70;
const MAX_SNIPPET_CHARS = 220;

/** Matches words that start with one of `stems`. A stem's last letter may differ from the word's: "queri", "query". */
export function buildStemPattern(stems: readonly string[]): RegExp {
  const prefixes = stems
    .map((stem) => (stem.length > 3 ? stem.replace(/[ie]$/, "") : stem))
    .sort((left, right) => right.length - left.length);
  const alternatives = prefixes.flatMap((prefix) => prefix.match(/[\p{L}\p{N}_]+/gu)?.join("\\W{1,3}") ?? []);
  return new RegExp(`(?<![a-z\\d])(?:${alternatives.join("|") || "(?!)"})[a-z\\d]*`, "giu");
}

export function buildPhrasePattern(phrase: string): RegExp {
  return new RegExp(`(?<![a-z\\d])${tokenizeWords(phrase).join(`${WORD_SEPARATOR_CLASS}+`)}(?![a-z\\d])`, "giu");
}

/** Returns the text around the first match, split so that the odd-indexed parts are matches. Null if no match. */
export function extractSnippet(text: string, pattern: RegExp): string[] | null {
  // Normalize one character at a time, so that offsets stay the same.
  const normalized = text.replace(/[^\0-\x7f]/g, (character) =>
    normalizeSearchText(character).length === 1 ? normalizeSearchText(character) : character,
  );
  const firstMatchIndex = normalized.search(pattern);
  if (firstMatchIndex < 0) return null;
  const start =
    firstMatchIndex <= CHARS_BEFORE_MATCH
      ? 0
      : firstMatchIndex -
        CHARS_BEFORE_MATCH +
        normalized.slice(firstMatchIndex - CHARS_BEFORE_MATCH, firstMatchIndex).search(/(?<=\s)|$/);
  const lastSpace = normalized.lastIndexOf(" ", start + MAX_SNIPPET_CHARS);
  const end =
    start + MAX_SNIPPET_CHARS >= text.length
      ? text.length
      : lastSpace > firstMatchIndex + CHARS_BEFORE_MATCH
        ? lastSpace
        : start + MAX_SNIPPET_CHARS;
  const matchRanges = Array.from(normalized.slice(start, end).matchAll(pattern), ({ index, 0: { length } }) => [
    start + index,
    start + index + length,
  ]);
  const parts = [start, ...matchRanges.flat()].map((offset, index, offsets) =>
    text.slice(offset, offsets[index + 1] ?? end).replace(/\s+/g, " "),
  );
  parts[0] = `${start > 0 ? "… " : ""}${parts[0]?.trimStart()}`;
  parts[parts.length - 1] = `${parts.at(-1)?.trimEnd()}${end < text.length ? "…" : ""}`;
  return parts.map((part) => part.toWellFormed());
}
