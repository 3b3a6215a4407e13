// Inspects a mail without parsing its MIME structure. Strings are Latin-1, so each character is one byte.
import { formatMib, LIMITS } from "../../config/limits";

export interface RawMail {
  raw: Buffer;
  /** A defect that was detected before parsing. */
  warning?: string;
}

const MAX_HEADER_CHARS = 256 * 1024;

/** Stored in `Mail.warnings` and compared when mail is derived again, so a change needs a migration. */
export const MAIL_TOO_LARGE_WARNING = `only its headers were kept: it is over ${formatMib(LIMITS.mailBytes)}`;

/** Returns the headers, including the empty line that ends them. */
export function extractHeaderText(mail: string): string {
  const leadingText = mail.slice(0, MAX_HEADER_CHARS);
  const emptyLine = /(?:^|\n)\r?\n/.exec(leadingText);
  return emptyLine ? leadingText.slice(0, emptyLine.index + emptyLine[0].length) : leadingText;
}

export function extractHeaderBytes(raw: Buffer): Buffer {
  return raw.subarray(0, extractHeaderText(raw.toString("latin1", 0, MAX_HEADER_CHARS)).length);
}

export function parseMimeBoundary(headers: string): string | undefined {
  const match = /^content-type:\s*multipart\/(?:.|\r?\n[ \t])*?boundary=(?:"([^"]+)"|([^\s;]+))/im.exec(headers);
  return match?.[1] ?? match?.[2];
}

export function isClosingBoundaryMissing(raw: Buffer): boolean {
  const boundary = parseMimeBoundary(extractHeaderText(raw.toString("latin1", 0, 16 * 1024)));
  return boundary !== undefined && raw.lastIndexOf(`\n--${boundary}--`, undefined, "latin1") < 0;
}
