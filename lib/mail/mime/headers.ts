import { decodeWords, type Header } from "postal-mime";
import { DAY_MS } from "../../config/limits";
import { stripControlCharacters } from "../../util/sanitize";
import { resolveSender } from "./sender";

type MailHeaders = readonly Header[];

/** Do not rename these properties: `parseMail` hashes them into synthetic Message-IDs. */
export interface MailHeaderFields {
  messageId: string | null;
  subject: string;
  senderName: string;
  senderAddress: string;
  date: Date | null;
  /** The Message-IDs from References and In-Reply-To, with the parent last. */
  ancestors: string[];
}

const MAX_MESSAGE_ID_CHARS = 500;
const MAX_ANCESTORS = 200;
const MAX_CLOCK_LEAD_MS = DAY_MS / 24;
const MAX_DELIVERY_DELAY_MS = 365 * DAY_MS;

/** The domain of the Message-IDs and sender addresses that are generated for mail without them. */
export const SYNTHETIC_DOMAIN = "patchbench.invalid";

export function hasSyntheticDomain(idOrAddress: string): boolean {
  return idOrAddress.endsWith(`@${SYNTHETIC_DOMAIN}`);
}

export function sanitizeLine(text: string, maxChars = 500): string {
  return stripControlCharacters(text.replace(/\s+/g, " ").trim().slice(0, maxChars));
}

/** Removes the angle brackets, and any whitespace left by header folding. */
export function normalizeMessageId(id: string): string {
  return sanitizeLine(id.replace(/[\s<>]/g, ""), MAX_MESSAGE_ID_CHARS);
}

function getHeaderValues(headers: MailHeaders, name: string): string[] {
  return headers.filter(({ key }) => key === name).map(({ value }) => value);
}

function parseMessageIds(value: string): string[] {
  // A comment may contain an address in brackets, as in "(Author <a@example.org>'s message of ...)".
  const text = decodeWords(value).replace(/(?<=^|[\s>,])\([^()]*\)/g, "");
  const words = text.match(/[^\s,]+/g) ?? [];
  const ids = text.match(/<[^<>]+>/g) ?? (words.every((word) => word.includes("@")) ? words : []);
  return ids.map(normalizeMessageId).filter(Boolean);
}

/** Old mail clients write a sentence, such as "Message from Author <address> of Monday <id>". */
function parseInReplyTo(inReplyTo: string): string | undefined {
  return parseMessageIds(inReplyTo).at(inReplyTo.trimStart().startsWith("<") ? 0 : -1);
}

function parseHeaderDate(value: string): Date {
  const [, dateAndTime, suffix = ""] =
    /^(.{0,60}?\d:\d\d(?::\d\d)?(?:\.\d+)?(?: [AP]M)?(?: \d{4}\b)?)([^(]*)/.exec(value.trim()) ?? [];
  // RFC 5322 treats an unknown time zone as UTC.
  const timeZone = /[+-]\d\d:?\d\d|\b[ECMP][SD]T\b/.exec(suffix)?.[0] ?? "+0000";
  const year = /(?<![-+\d])\d{4}\b/.exec(suffix)?.[0] ?? "";
  return new Date(dateAndTime ? `${dateAndTime.replace(/(?<=\d)T/, " ")} ${year} ${timeZone}` : Number.NaN);
}

function resolveMailDate(headers: MailHeaders): Date | null {
  const parseDates = (values: string[]): Date[] =>
    values.map(parseHeaderDate).filter((date) => date.getUTCFullYear() > 1970 && date.getUTCFullYear() < 2100);
  const [sentDate] = parseDates(getHeaderValues(headers, "date"));
  const receivedDates = parseDates(
    getHeaderValues(headers, "received").map((value) => value.slice(value.lastIndexOf(";") + 1)),
  );
  // Every relay must contradict the sender, since a relay's clock can be wrong too.
  const isAhead = receivedDates.every((date) => Number(sentDate) - Number(date) > MAX_CLOCK_LEAD_MS);
  const isBehind = receivedDates.every((date) => Number(date) - Number(sentDate) > MAX_DELIVERY_DELAY_MS);
  return (isAhead || isBehind ? receivedDates[0] : undefined) ?? sentDate ?? receivedDates[0] ?? null;
}

export function decodeSubjectHeader(headers: MailHeaders): string {
  return sanitizeLine(decodeWords(getHeaderValues(headers, "subject")[0] ?? ""));
}

export function parseHeaderFields(headers: MailHeaders): MailHeaderFields {
  const [messageId = null] = getHeaderValues(headers, "message-id").flatMap(parseMessageIds);
  const parentId = parseInReplyTo(getHeaderValues(headers, "in-reply-to")[0] ?? "");
  const references = getHeaderValues(headers, "references").flatMap(parseMessageIds);
  const ancestors = [...references.filter((id) => id !== parentId), ...(parentId ? [parentId] : [])];
  const sender = resolveSender((name) => getHeaderValues(headers, name).join());
  const address = sanitizeLine(sender.address, 254);
  return {
    messageId,
    subject: decodeSubjectHeader(headers),
    senderName: sanitizeLine(sender.name || address, 200),
    senderAddress: address,
    date: resolveMailDate(headers),
    ancestors: ancestors.filter((id) => id !== messageId).slice(-MAX_ANCESTORS),
  };
}
