import type { Transaction } from "../../db/client";
import type { SeriesSnapshot } from "../../overview/series-overview";
import type { StoredMail } from "../../series/queries/load-series";
import { buildSearchDocumentText, normalizeSearchText } from "../../series/search-text";
import { computeNgramHashes } from "./phrases";

const MAX_INDEXED_PATH_SEGMENTS = 12;

/** Returns every contiguous range of segments, so that a directory, a file name or a suffix matches `path`. */
function getSubpaths(path: string): string[] {
  const segments = path.split("/").slice(-MAX_INDEXED_PATH_SEGMENTS);
  return [
    path,
    ...segments.flatMap((_, start) =>
      segments.slice(start).map((_, index) => segments.slice(start, start + index + 1).join("/")),
    ),
  ];
}

/** Returns the sender's name and address, and their parts. */
function getSenderSearchTerms({
  senderName,
  senderAddress,
}: Pick<StoredMail, "senderName" | "senderAddress">): string[] {
  const [name, address] = [normalizeSearchText(senderName), normalizeSearchText(senderAddress)];
  return [name, ...name.split(/[\s,.()]+/), address, ...address.split("@")].filter(Boolean);
}

interface SeriesIndexEntry {
  id: number;
  /** Terms as "operator:value". Words and symbols are omitted, since the database already has them. */
  terms: string[];
  concerns: string;
  subjects: string[];
}

export function formatConcernSearchText({ view }: SeriesSnapshot): string {
  return view.concerns
    .map(
      ({ id, title, topic, history }) =>
        `${id} ${[title, topic, ...history.map(({ note }) => note)].filter(Boolean).join(" · ").replace(/\s+/g, " ")}`,
    )
    .join("\n");
}

export function buildSeriesIndexEntry(snapshot: SeriesSnapshot): SeriesIndexEntry {
  const { series, view } = snapshot;
  const senders = new Map(series.mails.map((mail) => [mail.senderName + mail.senderAddress, mail]));
  const paths = new Set(series.mails.flatMap(({ patches }) => patches.flatMap(({ files }) => files)));
  const topics = view.concerns.flatMap(({ topic }) =>
    topic ? [normalizeSearchText(topic), ...normalizeSearchText(topic).split(" ")] : [],
  );
  const valuesByOperator = {
    id: series.mails.map(({ messageId }) => messageId),
    from: [...senders.values()].flatMap(getSenderSearchTerms),
    author: series.versions.flatMap(({ mail }) => getSenderSearchTerms(mail)),
    file: [...paths].map(normalizeSearchText).flatMap(getSubpaths),
    topic: topics,
  };
  const terms = Object.entries(valuesByOperator).flatMap(([operator, values]) =>
    Array.from(new Set(values), (value) => `${operator}:${value}`),
  );
  const subjects = series.mails.flatMap((mail) => [mail, ...mail.patches].flatMap(({ subject }) => subject ?? []));
  return { id: series.id, terms, concerns: formatConcernSearchText(snapshot), subjects: [...new Set(subjects)] };
}

/** Stores one row per series rather than per mail, so that a common word matches thousands of rows, not a million. */
export async function upsertSeriesSearchIndex(tx: Transaction, entries: readonly SeriesIndexEntry[]): Promise<void> {
  if (entries.length === 0) return;
  const mails = await tx.$queryRaw<{ id: number; prose: string }[]>`
    select "seriesId" as id, prose from "Mail" mail, lateral (select prose from "MailSearchDocument" where "mailId" = mail.id offset 0) as mail_data
    where "seriesId" = any(${entries.map(({ id }) => id)}::int[])`;
  const mailsBySeriesId = Map.groupBy(mails, ({ id }) => id);
  const rows = entries.map(({ subjects, ...entry }) => {
    const notes = entry.concerns.replace(/^\d+ /gm, "");
    const texts = [
      ...subjects,
      ...notes.split("\n"),
      ...(mailsBySeriesId.get(entry.id) ?? []).map(({ prose }) => prose),
    ];
    return {
      ...entry,
      text: buildSearchDocumentText(notes),
      ngrams: `{${[...new Set(texts.flatMap(computeNgramHashes))]}}`,
    };
  });
  await tx.$executeRaw`
    insert into "SeriesSearchIndex" ("seriesId", terms, concerns)
    select series.id, array(
      select distinct hashtextextended(term, 0) from (
        select unnest(terms)
        union all select unnest(tsvector_to_array(to_tsvector('english', line))) from regexp_split_to_table(text, '\n') as line
        union all select unnest(tsvector_to_array(words)) from "Mail" mail,
          lateral (select words from "MailSearchDocument" where "mailId" = mail.id offset 0) as mail_data where "seriesId" = series.id
        union all select 'symbol:' || unnest(symbols) from "Mail" mail,
          lateral (select symbols from "Patch" where "mailId" = mail.id offset 0) as mail_data where "seriesId" = series.id
      ) as all_terms(term)) || ngrams, concerns
    from jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) as series(id int, terms text[], ngrams bigint[], concerns text, text text)
    on conflict ("seriesId") do update set terms = excluded.terms, concerns = excluded.concerns`;
}
