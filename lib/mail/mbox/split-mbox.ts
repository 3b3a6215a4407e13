import { LIMITS } from "../../config/limits";
import type { RawMail } from "../mime/raw-mail";
import { isLikelyMail, MboxEntry } from "./mbox-entry";
import { NotMailError } from "./not-mail-error";

type ByteChunks = AsyncIterable<Buffer> | Iterable<Buffer>;

const MBOX_SEPARATOR = "\nFrom ";
/** An entry that seems to contain more unescaped mails than this is treated as truncated. */
const MAX_AMBIGUOUS_SEGMENTS = 100;

/** Splits before each line that starts with "From ". A segment over `LIMITS.mailBytes` is truncated. */
async function* splitAtFromLines(chunks: ByteChunks): AsyncGenerator<string> {
  let segment = "";
  let tail = "";
  const appendText = (text: string): void => {
    if (segment.length <= LIMITS.mailBytes + 1024) segment += text;
  };
  for await (const chunk of chunks) {
    const text = tail + chunk.toString("latin1");
    let start = 0;
    for (
      let separatorIndex = text.indexOf(MBOX_SEPARATOR);
      separatorIndex >= 0;
      separatorIndex = text.indexOf(MBOX_SEPARATOR, start)
    ) {
      appendText(text.slice(start, separatorIndex + 1));
      yield segment;
      [segment, start] = ["", separatorIndex + 1];
    }
    const tailStart = Math.max(start, text.length - MBOX_SEPARATOR.length);
    appendText(text.slice(start, tailStart));
    tail = text.slice(tailStart);
  }
  yield segment + tail;
}

function describeNonMailInput(leadingText: string): string {
  if (/^(\xFF\xFE|\xFE\xFF)/.test(leadingText))
    return "it is encoded as UTF-16. Save it again, unchanged, from its source";
  if (/^[^\n]{0,1000}\r[^\n]/.test(leadingText)) return "its lines end in CR alone. Save it with LF or CRLF";
  if (/^(diff --git |@@ -)/m.test(leadingText)) return "it is a bare diff. Import the directory that contains it";
  return `${leadingText ? "it does not start with mail headers" : "it is empty"}. Import an mbox or an .eml file`;
}

class MboxSplitter {
  #entry: MboxEntry;
  /** Segments that look like separate mails, but precede the entry's closing boundary or declared length. */
  #ambiguousSegments: string[] = [];

  constructor(firstSegment: string) {
    this.#entry = new MboxEntry(firstSegment);
  }

  *pushSegment(segment: string): Generator<RawMail> {
    const gapChars = this.#ambiguousSegments.reduce((sum, { length }) => sum + length, 0);
    const continuation =
      gapChars > 0 || this.#entry.canEndBefore(segment)
        ? this.#entry.checkContinuation(segment, gapChars)
        : "continues";
    this.#ambiguousSegments.push(segment);
    if (continuation === "continues")
      for (const pendingSegment of this.#ambiguousSegments.splice(0)) this.#entry.appendSegment(pendingSegment);
    else if (
      continuation === "ends" ||
      this.#ambiguousSegments.length > MAX_AMBIGUOUS_SEGMENTS ||
      gapChars > LIMITS.mailBytes
    )
      yield* this.#startNextEntry();
  }

  *flushEntries(): Generator<RawMail> {
    while (this.#ambiguousSegments.length > 0) yield* this.#startNextEntry();
    yield this.#entry.toRawMail();
  }

  *#startNextEntry(): Generator<RawMail> {
    const [firstSegment = "", ...remainingSegments] = this.#ambiguousSegments.splice(0);
    yield this.#entry.toRawMail();
    this.#entry = new MboxEntry(firstSegment);
    for (const segment of remainingSegments) yield* this.pushSegment(segment);
  }
}

/** Yields each mail of an mbox in any dialect, or the single mail of an .eml file. Throws `NotMailError` otherwise. */
export async function* splitMbox(chunks: ByteChunks): AsyncGenerator<RawMail> {
  let splitter: MboxSplitter | undefined;
  for await (const segment of splitAtFromLines(chunks)) {
    if (splitter) {
      yield* splitter.pushSegment(segment);
      continue;
    }
    const firstSegment = segment.replace(/^(\xEF\xBB\xBF)?\s*/, "");
    if (firstSegment && !isLikelyMail(firstSegment)) throw new NotMailError(describeNonMailInput(firstSegment));
    if (firstSegment) splitter = new MboxSplitter(firstSegment);
  }
  if (!splitter) throw new NotMailError(describeNonMailInput(""));
  yield* splitter.flushEntries();
}
