import { Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";
import { parseMessageIdFromUrl } from "../../mail/message-links";
import { normalizeMessageId } from "../../mail/mime/headers";
import { normalizeSearchText, stripIdentifierUnderscores } from "../../series/search-text";
import { parseSearchQuery, type SearchTerm } from "./query-parser";

export interface ResolvedSearchTerm extends SearchTerm {
  /** The term's stems as indexed. Empty for a stop word such as "the". */
  stems: string[];
  /** The term's value for each field that it may match, normalized as in the index. */
  fieldValues: Partial<Record<"id" | "from" | "author" | "file" | "symbol" | "topic", string>>;
}

/** Also true for a URL that contains a Message-ID. */
export const isAddressOrMessageId = (word: string): boolean => /.@.|%40/.test(word);

function getTermFieldValues({ kind, value }: SearchTerm): ResolvedSearchTerm["fieldValues"] {
  const normalized = normalizeSearchText(value);
  const valuesByField = {
    from: normalized.replace(/^.*<|>$|^@/g, ""),
    // Strip the a/ and b/ prefixes of diffs, and the :line:column suffix of compiler messages.
    file: normalized.replace(/^(\.|[ab])?\/|\/$|(:\d+)+:?$/g, ""),
    symbol: normalized.replace(/\(\)$/, ""),
  };
  if (kind === "word") return { ...valuesByField, id: parseMessageIdFromUrl(value) ?? normalizeMessageId(value) };
  if (kind === "author") return { author: valuesByField.from };
  if (kind === "topic") return { topic: normalized };
  return kind === "from" || kind === "file" || kind === "symbol" ? { [kind]: valuesByField[kind] } : {};
}

/** Parses `search`, and has the database stem its words. */
export async function resolveSearchTerms(search: string): Promise<ResolvedSearchTerm[]> {
  const terms = parseSearchQuery(search);
  // Do not stem an address or a Message-ID: its parts would match unrelated series.
  const texts = terms.map(({ kind, value }) =>
    kind === "word" && !isAddressOrMessageId(value) ? stripIdentifierUnderscores(normalizeSearchText(value)) : "",
  );
  const stemRows = texts.some(Boolean)
    ? await runSearchQuery<{ stems: string[] }>(Prisma.sql`
        select tsvector_to_array(to_tsvector('english', text)) as stems
        from unnest(${texts}::text[]) with ordinality as term(text, ordinal) order by ordinal`)
    : [];
  const resolvedTerms = terms.map((term, index) => ({
    ...term,
    stems: stemRows[index]?.stems ?? [],
    fieldValues: getTermFieldValues(term),
  }));
  const isStopWord = (term: ResolvedSearchTerm, index: number): boolean =>
    texts[index] !== "" && term.stems.length === 0;
  return resolvedTerms.every(isStopWord)
    ? resolvedTerms
    : resolvedTerms.filter((term, index) => !isStopWord(term, index));
}
