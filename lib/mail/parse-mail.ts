import { formatMib, LIMITS } from "../config/limits";
import { getErrorMessage } from "../util/app-error";
import { computeSha256, hashJson } from "../util/hash";
import { sanitizeForPostgres } from "../util/sanitize";
import { extractLinkedMessageIds } from "./message-links";
import { type MailHeaderFields, parseHeaderFields, SYNTHETIC_DOMAIN, sanitizeLine } from "./mime/headers";
import { getBodyText, parseMimeMessageLeniently } from "./mime/parse-mime";
import { isClosingBoundaryMissing, type RawMail } from "./mime/raw-mail";
import { type ExtractedPatch, extractPatches, parseBaseCommit } from "./patch/extract-patches";
import { extractSenderProse, stripDiffsAndSignature } from "./prose";
import { parseSubject } from "./subject";

const REVIEW_TRAILER_PATTERN = /^[ \t]{0,8}(reviewed|tested|acked)-by:[ \t]*\S.*/gim;
const MAX_TRAILERS = 50;

/** Except for `raw`, `patches` and `prose`, the property names are columns of the Mail table. */
export interface ParsedMail extends MailHeaderFields {
  messageId: string;
  raw: Buffer;
  rawHash: string;
  patches: ExtractedPatch[];
  patchesKey: string;
  baseCommit: string | null;
  changeId: string | null;
  /** The Message-IDs that `prose` links to. */
  mentions: string[];
  trailers: string[];
  mayQuoteCode: boolean;
  prose: string;
  warnings: string[];
}

/** Never throws: a part that cannot be parsed adds a warning, and the mail is still returned. */
export async function parseMail({ raw, warning }: RawMail): Promise<ParsedMail> {
  const warnings = warning ? [warning] : [];
  const addWarning = (text: string): number => warnings.push(sanitizeLine(text));
  const message = await parseMimeMessageLeniently(raw, (error) =>
    addWarning(`only its headers could be read: ${getErrorMessage(error)}`),
  );
  if (message.isHtmlTruncated)
    addWarning(`its HTML was cut at ${formatMib(LIMITS.htmlChars)} or ${LIMITS.htmlTags} tags`);
  const headerFields = parseHeaderFields(message.headers);
  const body = getBodyText(message);
  const patches = await extractPatches(message, addWarning);
  const patchesKey = hashJson(patches.map((patch) => patch.changesKey));
  const prose = sanitizeForPostgres(extractSenderProse(body));
  const lacksSenderAndSubject = !headerFields.senderAddress && !headerFields.subject;
  if (lacksSenderAndSubject) addWarning("it has no sender and no subject");
  if (!warning && (isClosingBoundaryMissing(raw) || patches.at(-1)?.isCutOff)) addWarning("it seems to be cut off");
  return {
    ...headerFields,
    messageId:
      headerFields.messageId ??
      `${lacksSenderAndSubject ? hashJson(computeSha256(raw)) : hashJson(headerFields, prose.trim(), patchesKey)}@${SYNTHETIC_DOMAIN}`,
    raw,
    rawHash: computeSha256(raw),
    patches,
    patchesKey,
    baseCommit: patches.find((patch) => patch.baseCommit)?.baseCommit ?? parseBaseCommit(body),
    changeId: /^change-id: ([!-~]{1,300})$/m.exec(body)?.[1] ?? null,
    mentions: extractLinkedMessageIds(prose),
    trailers: (prose.match(REVIEW_TRAILER_PATTERN) ?? []).slice(0, MAX_TRAILERS).map((line) => sanitizeLine(line, 300)),
    mayQuoteCode: /^[> \t]*[-+][ \t]*[^\s-]/m.test(
      parseSubject(headerFields.subject).isReply ? body : stripDiffsAndSignature(body),
    ),
    prose,
    warnings: warnings.slice(0, 20),
  };
}
