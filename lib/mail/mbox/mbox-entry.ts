import { LIMITS } from "../../config/limits";
import { extractHeaderText, MAIL_TOO_LARGE_WARNING, parseMimeBoundary, type RawMail } from "../mime/raw-mail";

// Mail is handled as Latin-1 strings here, in which each character is one byte.

const FORMAT_PATCH_SEPARATOR_PATTERN = /^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001/;
const DATED_SEPARATOR_PATTERN = /^From \S+ +\w{3} \w{3} [ \d]?\d \d\d:\d\d.* \d{4}.{0,6}\r?\n/;
/** Matches at most one word or a line with a time of day, which excludes a sentence that starts with "From". */
const LOOSE_SEPARATOR_PATTERN = /^From (\S* *\r?\n|.*\d\d:\d\d)/;
const MAIL_HEADER_NAME_PATTERN = /^(from|date|subject|to|message-id|received|return-path):/gim;

function stripSeparatorLine(text: string): string {
  return text.startsWith("From ") ? text.slice(text.indexOf("\n") + 1) : text;
}

function hasMailHeaders(text: string): boolean {
  const mail = stripSeparatorLine(text);
  return /^[!-9;-~]{1,200}:/.test(mail) && new Set(extractHeaderText(mail).match(MAIL_HEADER_NAME_PATTERN)).size >= 2;
}

/** A separator with a date starts a mail even if that mail is too malformed to have headers. */
export function isLikelyMail(text: string): boolean {
  return (DATED_SEPARATOR_PATTERN.test(text) && !FORMAT_PATCH_SEPARATOR_PATTERN.test(text)) || hasMailHeaders(text);
}

/** One mail of an mbox, assembled from segments. Each segment except a file's first starts with "From ". */
export class MboxEntry {
  readonly #hasSeparator: boolean;
  readonly #isFormatPatchOutput: boolean;
  readonly #headers: string;
  #segments: string[] = [];
  #size = 0;
  /** The MIME boundary, until the closing boundary has been read. */
  #boundary: string | undefined;
  /** The size of the headers plus Content-Length. */
  #expectedSize: number;

  constructor(firstSegment: string) {
    const mail = stripSeparatorLine(firstSegment);
    this.#hasSeparator = mail.length < firstSegment.length;
    this.#isFormatPatchOutput = FORMAT_PATCH_SEPARATOR_PATTERN.test(firstSegment);
    this.#headers = extractHeaderText(mail);
    this.#boundary = parseMimeBoundary(this.#headers);
    this.#expectedSize = this.#headers.length + Number(/^content-length: *(\d+)/im.exec(this.#headers)?.[1] ?? 0);
    this.appendSegment(mail);
  }

  appendSegment(segment: string): void {
    this.#size += segment.length;
    this.#segments.push(segment);
    if (this.#boundary && segment.includes(`\n--${this.#boundary}--`)) this.#boundary = undefined;
    if (this.#size <= LIMITS.mailBytes) return;
    this.#segments = [];
    this.clearExpectedEnd();
  }

  clearExpectedEnd(): void {
    this.#boundary = undefined;
    this.#expectedSize = 0;
  }

  /** Not all archives escape "From ", and an attached patch starts with such a line and has its own headers. */
  canEndBefore(segment: string): boolean {
    if (!this.#hasSeparator || !isLikelyMail(segment)) return false;
    const isSeparator = FORMAT_PATCH_SEPARATOR_PATTERN.test(segment)
      ? this.#isFormatPatchOutput
      : LOOSE_SEPARATOR_PATTERN.test(segment);
    return isSeparator || /^message-id:/im.test(extractHeaderText(segment));
  }

  /**
   * Decides from the MIME boundary or Content-Length whether this entry continues into `segment`, which starts
   * `gapChars` characters after the text read so far.
   */
  checkContinuation(segment: string, gapChars: number): "continues" | "ends" | "undecided" {
    if (this.#boundary && parseMimeBoundary(extractHeaderText(segment)) !== this.#boundary) {
      return segment.includes(`\n--${this.#boundary}`) ? "continues" : "undecided";
    }
    const excessChars = this.#size + gapChars + segment.length - this.#expectedSize;
    // A blank line may follow the declared length.
    return excessChars < 0 ? "undecided" : excessChars <= 2 ? "continues" : "ends";
  }

  toRawMail(): RawMail {
    if (this.#size > LIMITS.mailBytes)
      return { raw: Buffer.from(this.#headers, "latin1"), warning: MAIL_TOO_LARGE_WARNING };
    const mail = this.#segments.join("");
    if (!this.#hasSeparator) return { raw: Buffer.from(mail, "latin1") };
    const blankLineLength = /(?<=\n)\r?\n$/.exec(mail.slice(-3))?.[0].length ?? 0;
    return {
      raw: Buffer.from(mail.slice(0, mail.length - blankLineLength).replace(/\n>(>*From )/g, "\n$1"), "latin1"),
    };
  }
}
