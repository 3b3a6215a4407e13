// Loads the snippet of a mail, a patch or a concern that shows why a series matched.

import { getConcernPagePath, getMailPagePath, type SeriesPagePath } from "../../api/page-urls";
import type { SearchMatchView } from "../../api/schemas/dashboard";
import { loadBlobs } from "../../db/blobs";
import { getDb } from "../../db/client";
import { Prisma } from "../../db/generated/client";
import { runSearchQuery } from "../../db/search-pool";
import { buildUnaccentSql, normalizeSearchText, stripIdentifierUnderscores } from "../../series/search-text";
import { stripControlCharacters } from "../../util/sanitize";
import { collapseWhitespace } from "../../util/text";
import { buildMailPhraseCondition } from "./phrases";
import type { ResolvedSearchTerm } from "./resolve-terms";
import { buildPhrasePattern, buildStemPattern, extractSnippet } from "./snippets";

const { sql } = Prisma;

type SeriesMatch = SearchMatchView & { id: number };
type MatchLoader = (seriesIds: number[], term: ResolvedSearchTerm, pattern: RegExp) => Promise<SeriesMatch[]>;

const FALLBACK_SNIPPET_CHARS = 200;
const MAX_MAILS_FOR_ALL_WORDS_MATCH = 10;
const UNACCENTED_SENDER_SQL = sql`${buildUnaccentSql(sql`"senderName"`)} || ' ' || "senderAddress"`;

/** Loads the first mail of each series that meets `condition`, which refers to the alias `mail`. */
async function loadMailMatches(
  seriesIds: number[],
  condition: Prisma.Sql,
  pattern: RegExp,
  maxMailCount: number | null = null,
): Promise<SeriesMatch[]> {
  const mails = await runSearchQuery<{
    id: number;
    messageId: string;
    senderName: string;
    subject: string;
    prose: string;
  }>(sql`
    select series as id, matched.* from unnest(${seriesIds}::int[]) as series, lateral (
      select "messageId", "senderName", subject, (select prose from "MailSearchDocument" where "mailId" = mail.id)
      from (select id, "messageId", "senderName", "senderAddress", subject from "Mail" where "seriesId" = series order by id offset 0 limit ${maxMailCount}::int) as mail
      where ${condition} limit 1) as matched`);
  return mails.map(({ id, messageId, senderName, subject, prose }) => {
    const fallbackSnippet =
      collapseWhitespace(prose.slice(0, FALLBACK_SNIPPET_CHARS)) + (prose.length > FALLBACK_SNIPPET_CHARS ? "…" : "");
    const parts = extractSnippet(prose, pattern) ?? extractSnippet(subject, pattern) ?? [fallbackSnippet || subject];
    return { id, where: senderName || "A mail", page: getMailPagePath(messageId), parts };
  });
}

const buildMailWordsCondition = (text: string): Prisma.Sql => sql`(
  select words @@ plainto_tsquery('english', ${stripIdentifierUnderscores(normalizeSearchText(text))}::text) from "MailSearchDocument" where "mailId" = mail.id)`;

const loadMailTextMatches: MatchLoader = (seriesIds, { kind, value }, pattern) =>
  loadMailMatches(
    seriesIds,
    kind === "phrase" ? buildMailPhraseCondition(value) : buildMailWordsCondition(value),
    pattern,
  );

/** Matches a mail that contains all `words`. Checks only the first mails, since most threads have no such mail. */
function createAllWordsMatchLoader(words: readonly ResolvedSearchTerm[]): MatchLoader {
  const condition = buildMailWordsCondition(words.map(({ value }) => value).join(" "));
  return (seriesIds, _, pattern) => loadMailMatches(seriesIds, condition, pattern, MAX_MAILS_FOR_ALL_WORDS_MATCH);
}

const loadHeaderMatches: MatchLoader = async (seriesIds, { fieldValues: { id, from, author } }, pattern) => {
  const sender = from ?? author;
  if (!sender) return [];
  return loadMailMatches(
    seriesIds,
    sql`"messageId" = ${id ?? ""} or strpos(lower(${UNACCENTED_SENDER_SQL}), ${sender}) > 0`,
    pattern,
  );
};

interface MatchedPatchRow {
  id: number;
  patch: number;
  name: string | null;
  contentHash: string;
  files: string[];
}

/** Loads the newest patch of each series that meets `condition`. */
function loadNewestMatchingPatches(seriesIds: number[], condition: Prisma.Sql): Promise<MatchedPatchRow[]> {
  return runSearchQuery(sql`
    select series as id, matched.* from unnest(${seriesIds}::int[]) as series, lateral (
      select patch.id as patch, coalesce(filename, subject) as name, "contentHash", files
      from (select id from "Mail" where "seriesId" = series order by id desc offset 0) as mail,
        lateral (select * from "Patch" where "mailId" = mail.id offset 0) as patch
      where ${condition} limit 1) as matched`);
}

function toPatchMatch({ id, patch, name }: MatchedPatchRow, text: string, pattern: RegExp): SeriesMatch {
  return {
    id,
    where: name ?? "A diff",
    page: `patches/${patch}` satisfies SeriesPagePath,
    parts: extractSnippet(text, pattern) ?? [text],
  };
}

const loadSymbolMatches: MatchLoader = async (seriesIds, { fieldValues: { symbol = "" } }, pattern) => {
  if (!/^\w+$/.test(symbol)) return [];
  const patches = await loadNewestMatchingPatches(seriesIds, sql`${symbol} = any(symbols)`);
  const getBlob = await loadBlobs(patches.map(({ contentHash }) => contentHash));
  const [changedLinePattern, contextLinePattern] = ["[-+]", "(?:@@ [^@]*@@)?"].map(
    (linePrefix) => new RegExp(`^${linePrefix}(.{0,400}?\\b${symbol}\\b.{0,200})`, "im"),
  );
  return patches.map((patch) => {
    const diff = getBlob(patch.contentHash).toString();
    return toPatchMatch(
      patch,
      (changedLinePattern?.exec(diff) ?? contextLinePattern?.exec(diff))?.[1] ?? symbol,
      pattern,
    );
  });
};

const loadPathMatches: MatchLoader = async (seriesIds, { fieldValues: { file } }, pattern) => {
  if (!file) return [];
  const delimitedPath = `/${file}/`;
  const patches = await loadNewestMatchingPatches(
    seriesIds,
    sql`strpos(lower('/' || array_to_string(files, '//') || '/'), ${delimitedPath}) > 0`,
  );
  return patches.map((patch) =>
    toPatchMatch(
      patch,
      patch.files.find((path) => `/${normalizeSearchText(path)}/`.includes(delimitedPath)) ?? file,
      pattern,
    ),
  );
};

const loadConcernMatches: MatchLoader = async (seriesIds, _, pattern) => {
  const rows = await getDb().seriesSearchIndex.findMany({
    where: { seriesId: { in: seriesIds }, concerns: { not: "" } },
    omit: { terms: true },
  });
  return rows.flatMap(({ seriesId: id, concerns }) =>
    Array.from(concerns.matchAll(/^(\d+) (.*)/gm), ([, concernId, text = ""]) => {
      const parts = extractSnippet(text, pattern);
      return parts ? [{ id, where: "A concern", page: getConcernPagePath(Number(concernId)), parts }] : [];
    })
      .flat()
      .slice(0, 1),
  );
};

/** The key order ranks the kinds, most specific first. */
const MATCH_LOADERS_BY_TERM_KIND: Partial<Record<ResolvedSearchTerm["kind"], MatchLoader[]>> = {
  phrase: [loadMailTextMatches, loadConcernMatches],
  word: [loadMailTextMatches, loadSymbolMatches, loadPathMatches, loadConcernMatches, loadHeaderMatches],
  symbol: [loadSymbolMatches],
  topic: [loadConcernMatches],
  file: [loadPathMatches],
  from: [loadHeaderMatches],
  author: [loadHeaderMatches],
};

/** Loads matches for the most specific term: the longest of the highest-ranked kind. */
export async function loadSearchMatches(
  seriesIds: number[],
  terms: readonly ResolvedSearchTerm[],
): Promise<Map<number, SearchMatchView>> {
  const getRank = ({ kind }: ResolvedSearchTerm): number => Object.keys(MATCH_LOADERS_BY_TERM_KIND).indexOf(kind);
  const rankedTerms = terms.filter((term) => !term.isNegated && getRank(term) >= 0);
  const [term] = rankedTerms.toSorted(
    (left, right) => getRank(left) - getRank(right) || right.value.length - left.value.length,
  );
  const matches = new Map<number, SearchMatchView>();
  if (!term) return matches;
  const pattern =
    term.kind === "phrase"
      ? buildPhrasePattern(term.value)
      : buildStemPattern(
          rankedTerms
            .flatMap(({ stems, fieldValues: { symbol, file, topic } }) =>
              [...stems, symbol ?? file ?? topic ?? []].flat(),
            )
            .filter(Boolean),
        );
  const words = rankedTerms.filter(({ kind, stems }) => kind === "word" && stems.length > 0);
  // An address or a Message-ID has no stems.
  const loaders =
    term.kind === "word" && term.stems.length === 0
      ? [loadHeaderMatches]
      : (MATCH_LOADERS_BY_TERM_KIND[term.kind] ?? []);
  for (const loadMatches of term.kind === "word" && words.length > 1
    ? [createAllWordsMatchLoader(words), ...loaders]
    : loaders) {
    const unmatchedIds = seriesIds.filter((id) => !matches.has(id));
    for (const { id, parts, ...match } of unmatchedIds.length > 0 ? await loadMatches(unmatchedIds, term, pattern) : [])
      matches.set(id, { ...match, parts: parts.map(stripControlCharacters) });
  }
  return matches;
}
