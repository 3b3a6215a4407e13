import { stripVTControlCharacters } from "node:util";

/** Replaces what PostgreSQL rejects: NUL characters and, in jsonb, lone surrogates. */
export function sanitizeForPostgres(text: string): string {
  return text.replaceAll("\0", "\uFFFD").toWellFormed();
}

/** Removes terminal escape sequences and all control characters except newline and tab. */
export function stripControlCharacters(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .toWellFormed();
}

export function truncateText(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars)}\n[cut after ${maxChars} characters]`;
}

export function getLastLines(text: string, count: number): string {
  return text.slice(-4000).trimEnd().split("\n").slice(-count).join("\n");
}
