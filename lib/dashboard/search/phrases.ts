// Phrase search. The index stores hashes of word n-grams, and candidates are then rechecked against the mail text.
import { crc32 } from "node:zlib";
import { Prisma } from "../../db/generated/client";
import { buildUnaccentSql, normalizeSearchText } from "../../series/search-text";

const { sql } = Prisma;

/** Explicit ranges, which JavaScript and PostgreSQL interpret identically in any locale. */
const WORD_CHAR_RANGES = "a-z0-9\u00c0-\u1fff\u3040-\ud7ff";
const WORD_PATTERN = new RegExp(`[${WORD_CHAR_RANGES}]+`, "g");
export const WORD_SEPARATOR_CLASS = `[^${WORD_CHAR_RANGES}]`;

/** Counts as a word, so that no phrase matches across two texts. */
const TEXT_SEPARATOR = " 0x0x0 ";

/** Trigrams only narrow down bigram matches, so they can share hash buckets, which keeps the index small. */
const TRIGRAM_BUCKET_COUNT = 2 ** 18;

const MAX_SHORT_WORD_CHARS = 4;

const combineHashes = (prefixHash: number, wordHash: number): number =>
  (Math.imul(prefixHash, 0x9e3779b1) + wordHash) >>> 0;

export const tokenizeWords = (text: string): string[] => normalizeSearchText(text).match(WORD_PATTERN) ?? [];

/**
 * Hashes each word bigram. Bigrams of short words occur in any long thread, so trigrams with at least two short words
 * are hashed too.
 */
export function computeNgramHashes(text: string): number[] {
  const hashes: number[] = [];
  let [previousHash, previousPairHash, isSecondLastShort, isLastShort] = [0, 0, 0, 0];
  tokenizeWords(text).forEach((word, index) => {
    const [wordHash, isShort] = [crc32(word), Number(word.length <= MAX_SHORT_WORD_CHARS)];
    const pairHash = combineHashes(previousHash, wordHash);
    if (index > 0) hashes.push(pairHash);
    if (index > 1 && isSecondLastShort + isLastShort + isShort >= 2)
      hashes.push(combineHashes(previousPairHash, wordHash) % TRIGRAM_BUCKET_COUNT);
    [previousHash, previousPairHash, isSecondLastShort, isLastShort] = [wordHash, pairHash, isLastShort, isShort];
  });
  return hashes;
}

function buildPhraseCondition(text: Prisma.Sql, phrase: string): Prisma.Sql {
  // In the C locale, `lower` converts only ASCII.
  const words = tokenizeWords(phrase).map((word) =>
    word.replace(/[^\0-\x7f]/g, (character) => `[${character}${character.toUpperCase()}]`),
  );
  const pattern = `(?:^|${WORD_SEPARATOR_CLASS})${words.join(`${WORD_SEPARATOR_CLASS}+`)}(?:$|${WORD_SEPARATOR_CLASS})`;
  return sql`lower(${buildUnaccentSql(text)}) ~ ${pattern}`;
}

/** Refers to the alias `mail`. Concatenates its texts, since starting a regex match costs as much as the match. */
export function buildMailPhraseCondition(phrase: string): Prisma.Sql {
  return sql`(select ${buildPhraseCondition(sql`full_text`, phrase)} from (
    select concat_ws(${TEXT_SEPARATOR}::text, mail.subject, prose,
      (select string_agg(subject, ${TEXT_SEPARATOR}) from "Patch" where "mailId" = mail.id)) as full_text
    from "MailSearchDocument" where "mailId" = mail.id offset 0) as mail_data)`;
}

/** Refers to the alias `summary`. `offset 0` keeps the planner from reading the mail of other series. */
export function buildSeriesPhraseCondition(phrase: string): Prisma.Sql {
  return sql`(exists (select from "Mail" mail where "seriesId" = summary."seriesId" and ${buildMailPhraseCondition(phrase)} offset 0)
    or (select ${buildPhraseCondition(sql`concerns`, phrase)} from "SeriesSearchIndex" where "seriesId" = summary."seriesId"))`;
}
