import { Prisma } from "../db/generated/client";

const COMBINING_ACCENT_PATTERN = /[\u0300-\u036f]/g;

/** Converts to lower case and removes accents, which a database in the C locale cannot do. */
export function normalizeSearchText(text: string): string {
  return text.normalize("NFKD").replace(COMBINING_ACCENT_PATTERN, "").toLowerCase();
}

export function buildUnaccentSql(text: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`case when octet_length(${text}) = length(${text}) then ${text}
    else regexp_replace(normalize(${text}, nfkd), ${COMBINING_ACCENT_PATTERN.source}, '', 'g') end`;
}

/** PostgreSQL would split heap_insert into two common words. */
export function stripIdentifierUnderscores(text: string): string {
  return text.replace(/(?<=\w)_(?=\w)/g, "");
}

/** Returns the normalized text, followed by each of its identifiers as a single word. */
export function buildSearchDocumentText(text: string): string {
  const normalizedText = normalizeSearchText(text);
  const identifiers = new Set(normalizedText.match(/\b[a-z\d]{1,100}_\w{1,200}/g));
  return `${normalizedText}\n${stripIdentifierUnderscores([...identifiers].join(" "))}`;
}
