import { win32 } from "node:path";
import { compile } from "html-to-text";
import PostalMime, { decodeWords, type Header } from "postal-mime";
import { LIMITS } from "../../config/limits";
import { extractHeaderBytes } from "./raw-mail";
import type { FileContent } from "./unpack-attachment";

/**
 * A node of postal-mime's internal tree. Its public result has inline text only as a decoded string, and a patch needs
 * the original bytes.
 */
interface MimeNode {
  headers: Header[];
  childNodes: MimeNode[];
  content: ArrayBuffer | null;
  contentType: { multipart: string | false; parsed: { value: string; params: Record<string, string> } };
  contentDisposition: { parsed: { value: string; params: Record<string, string> } };
  getTextContent(): string;
}

/** Overrides the two private methods that build postal-mime's public result, which take a third of its parse time. */
class MimeTreeParser extends PostalMime {
  declare readonly root: MimeNode;

  collectNode(): void {}

  buildMessage(): void {}
}

export interface BodyPart {
  text: string;
  bytes: Buffer;
  /** Whether the lines of `text` were joined and unindented, as format=flowed requires. */
  isFlowed: boolean;
}

export interface MimeAttachment extends FileContent {
  isMail: boolean;
}

export interface MimeMessage {
  headers: Header[];
  /** The unnamed plain text parts or, if they are blank, the HTML parts converted to text. */
  bodyParts: BodyPart[];
  attachments: MimeAttachment[];
  isHtmlTruncated?: boolean;
}

const convertHtmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 200, maxInputLength: LIMITS.htmlChars },
  selectors: [
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    { selector: "img", format: "skip" },
    { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 200 } },
  ],
});

const UNUSED_HEADER_PATTERN =
  /^(?!(?:from|to|cc|reply-to|x-original-from|list-post|subject|date|received|message-id|in-reply-to|references|content-[a-z-]+):)[!-9;-~]+:.*\r?\n(?:[ \t].*\r?\n)*/gim;

/** Saves parse time: signature and spam score headers are a third of the lines of list mail. */
function stripUnusedHeaders(raw: Buffer): Buffer {
  const headers = extractHeaderBytes(raw);
  const usedHeaders = Buffer.from(headers.toString("latin1").replace(UNUSED_HEADER_PATTERN, ""), "latin1");
  return Buffer.concat([usedHeaders, raw.subarray(headers.length)]);
}

function getLeafNodes(node: MimeNode): MimeNode[] {
  // A multipart node whose boundary never occurs has no children, and contains the text itself.
  return node.childNodes.length > 0 ? node.childNodes.flatMap(getLeafNodes) : [node];
}

function convertHtmlToBodyPart(html: string): BodyPart {
  // Disables rowspan and colspan, since table layout allocates a cell for each row and column that is spanned.
  const text = `${convertHtmlToText(html.replace(/\b(row|col)span\s*=/gi, "span=")).replaceAll("\u00A0", " ")}\n`;
  return { text, bytes: Buffer.from(text), isFlowed: false };
}

export async function parseMimeMessage(raw: Buffer): Promise<MimeMessage> {
  const parser = new MimeTreeParser({ maxNestingDepth: LIMITS.mimeDepth });
  await parser.parse(stripUnusedHeaders(raw));
  const message: MimeMessage = { headers: parser.root.headers, bodyParts: [], attachments: [] };
  const htmlNodes: MimeNode[] = [];
  for (const leaf of getLeafNodes(parser.root)) {
    const [contentType, disposition] = [leaf.contentType.parsed, leaf.contentDisposition.parsed];
    const filename = disposition.params.filename || contentType.params.name;
    const bytes = Buffer.from(leaf.content ?? new ArrayBuffer(0));
    const isBody = !filename && disposition.value !== "attachment";
    if (isBody && contentType.value === "text/html") htmlNodes.push(leaf);
    else if (isBody && (contentType.value === "text/plain" || leaf.contentType.multipart)) {
      const isFlowed = contentType.params.format?.toLowerCase() === "flowed";
      message.bodyParts.push({ text: leaf.getTextContent(), bytes, isFlowed });
    } else {
      message.attachments.push({
        filename: filename ? win32.basename(decodeWords(filename)) : null,
        bytes,
        isMail: contentType.value === "message/rfc822",
      });
    }
  }
  if (htmlNodes.length === 0 || /\S/.test(getBodyText(message))) return message;
  const fullHtml = htmlNodes.map((leaf) => leaf.getTextContent()).join("<p>");
  const limitedHtml = fullHtml.slice(0, LIMITS.htmlChars).split("<", LIMITS.htmlTags).join("<");
  return {
    ...message,
    bodyParts: [convertHtmlToBodyPart(limitedHtml)],
    isHtmlTruncated: limitedHtml.length < fullHtml.length,
  };
}

/** The fallback for a mail that cannot be parsed, such as one with too deep nesting or oversized headers. */
function parseMimeHeadersOnly(raw: Buffer): Promise<MimeMessage> {
  const fields = stripUnusedHeaders(extractHeaderBytes(raw))
    .toString("latin1")
    .split(/\n(?![ \t])/, 200);
  return parseMimeMessage(Buffer.from(fields.map((field) => field.split("\n", 20).join("\n")).join("\n"), "latin1"));
}

export function parseMimeMessageLeniently(raw: Buffer, onFailure?: (error: unknown) => void): Promise<MimeMessage> {
  return parseMimeMessage(raw).catch((error) => {
    onFailure?.(error);
    return parseMimeHeadersOnly(raw);
  });
}

export function getBodyText({ bodyParts }: MimeMessage): string {
  return bodyParts.map(({ text }) => text).join("\n");
}
