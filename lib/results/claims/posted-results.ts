import type { PostedResults, PostedTable } from "../../api/schemas/performance";
import type { MailView } from "../../api/schemas/series";
import { LIMITS } from "../../config/limits";
import { loadBlobs } from "../../db/blobs";
import { splitSqlStatements } from "../../definitions/sql-statements";
import { sanitizeLine } from "../../mail/mime/headers";
import { AttachmentUnpacker, type FileContent } from "../../mail/mime/unpack-attachment";
import type { StoredMail, StoredSeries } from "../../series/queries/load-series";
import { loadMailContent, type MailContent } from "../../series/queries/thread";
import { AppError } from "../../util/app-error";
import { stripControlCharacters } from "../../util/sanitize";
import { extractSqlStatements, generateBenchmarkDraft } from "./benchmark-draft";
import { parseCsvTable } from "./csv";
import { extractUnquotedParagraphs, parsePostedFigures } from "./figures";

const CSV_FILENAME_PATTERN = /\.[ct]sv(\.(gz|bz2))?$/i;
const CSV_OR_ARCHIVE_FILENAME_PATTERN = /\.([ct]sv|tgz|tar|zip)(\.(gz|bz2))?$/i;
const MAX_TABLES_PER_ATTACHMENT = 20;

async function extractCsvTables(attachment: FileContent): Promise<PostedTable[]> {
  if (!CSV_OR_ARCHIVE_FILENAME_PATTERN.test(attachment.filename ?? "")) return [];
  const files = await new AttachmentUnpacker().unpackFile(attachment).catch(() => []);
  return files
    .filter(({ filename }) => CSV_FILENAME_PATTERN.test(filename ?? "") && !filename?.startsWith("._"))
    .slice(0, MAX_TABLES_PER_ATTACHMENT)
    .map(({ filename, bytes }) => parseCsvTable(sanitizeLine(filename ?? ""), bytes));
}

function createEmptyPostedResult({ id, messageId, senderName, date }: StoredMail): PostedResults {
  const emptyFields = { passage: null, attachment: null, figures: [], tables: [] };
  return { mailId: id, messageId, senderName, date: date?.toISOString() ?? null, ...emptyFields };
}

export function parsePostedPassage(mail: StoredMail, passage: string): PostedResults {
  return { ...createEmptyPostedResult(mail), passage, figures: parsePostedFigures(passage) };
}

export async function parsePostedAttachment(
  mail: StoredMail,
  { attachments }: MailContent,
  attachmentNumber: number,
): Promise<PostedResults> {
  const file = attachments[attachmentNumber - 1];
  const attachment = { number: attachmentNumber, filename: file?.filename ? sanitizeLine(file.filename) : null };
  return { ...createEmptyPostedResult(mail), attachment, tables: file ? await extractCsvTables(file) : [] };
}

/** Loads the recognised figures and CSV tables that were posted in the series' mails, excluding quoted text. */
export async function loadPostedResults({ mails }: StoredSeries): Promise<PostedResults[]> {
  const getRawMail = await loadBlobs(mails.map(({ rawHash }) => rawHash));
  const results: PostedResults[] = [];
  for (const mail of mails) {
    const content = await loadMailContent(mail, getRawMail(mail.rawHash));
    for (const paragraph of new Set(extractUnquotedParagraphs(content.text)))
      results.push(parsePostedPassage(mail, paragraph));
    for (const index of content.attachments.keys()) results.push(await parsePostedAttachment(mail, content, index + 1));
  }
  return results.filter(({ figures, tables }) => figures.length + tables.length > 0);
}

function isSqlFile(filename: string | null): boolean {
  return /\.sql$/i.test(filename ?? "");
}

export function containsSqlQuery({ text, attachments }: MailView): boolean {
  return (
    attachments.some(({ filename }) => isSqlFile(filename)) ||
    generateBenchmarkDraft("", extractSqlStatements(text)) !== null
  );
}

/** Uses the mail's SQL attachments, followed by the SQL in its text. */
export async function generateBenchmarkDraftFromMail({ title }: StoredSeries, mail: StoredMail): Promise<string> {
  const { text, attachments } = await loadMailContent(mail);
  const scripts = attachments.filter(
    ({ filename, bytes }) => isSqlFile(filename) && bytes.length < LIMITS.benchmarkChars,
  );
  const statements = scripts.flatMap(({ bytes }) =>
    splitSqlStatements(stripControlCharacters(new TextDecoder().decode(bytes))),
  );
  const draft = generateBenchmarkDraft(title, [...statements, ...extractSqlStatements(text)]);
  if (!draft)
    throw new AppError(
      "not-found",
      "No SQL query found in the mail. A query must end with a semicolon, and be outside quoted text.",
    );
  return draft;
}
