import { basename } from "node:path/posix";
import { LIMITS } from "../config/limits";
import { parsePatch } from "../diff/parse-diff";
import { AppError } from "../util/app-error";
import { computeSha256, hashJson } from "../util/hash";
import { composePatchMail, type DiffAttachment, encodeMimeWord } from "./mime/compose-mail";
import { hasSyntheticDomain, SYNTHETIC_DOMAIN } from "./mime/headers";
import { convertUtf16ToUtf8 } from "./mime/unpack-attachment";
import { type ParsedMail, parseMail } from "./parse-mail";
import { parseFileNameLabel } from "./patch/file-name";
import { isHigherVersionLabel, parseSubject } from "./subject";

interface CurrentPatchSet {
  firstMessageId: string;
  label: string;
  index: number;
  total: number;
}

export function isDiffFileName(name: string): boolean {
  return /\.(patch|diff)(\.gz)?$/i.test(name);
}

/** Threads the patch files of one directory. They were never mailed, so they have no reply headers. */
export class PatchDirectory {
  readonly path: string;
  /** The size limit for further bare diffs. */
  remainingBytes: number = LIMITS.mailBytes;
  #currentSet: CurrentPatchSet | undefined;
  readonly #diffs: DiffAttachment[] = [];

  constructor(path: string) {
    this.path = path;
  }

  /**
   * Makes each `git format-patch` file a reply to the first file of its set. A set with a higher label replies to the
   * previous set.
   */
  assignParent(mail: ParsedMail): ParsedMail {
    const { label, part } = parseSubject(mail.subject);
    if (!hasSyntheticDomain(mail.messageId) || mail.ancestors.length > 0 || (!part && mail.patches.length === 0))
      return mail;
    const previousSet = this.#currentSet;
    const set = { firstMessageId: mail.messageId, label: label ?? "v1", ...(part ?? { index: 1, total: 1 }) };
    const continuesSet =
      previousSet?.label === set.label && previousSet.total === set.total && previousSet.index < set.index;
    this.#currentSet = continuesSet ? { ...set, firstMessageId: previousSet.firstMessageId } : set;
    const isReply = previousSet && (continuesSet || isHigherVersionLabel(set.label, previousSet.label));
    return isReply ? { ...mail, ancestors: [previousSet.firstMessageId] } : mail;
  }

  addDiff(path: string, bytes: Buffer): void {
    if (parsePatch(convertUtf16ToUtf8(bytes)).files.length === 0)
      throw new AppError("bad-input", "This is neither mail nor a diff.");
    this.remainingBytes -= bytes.length;
    this.#diffs.push({ name: basename(path), bytes });
  }

  /** Yields one mail per version label, with that label's bare diffs as attachments. */
  async *generateDiffMails(): AsyncGenerator<ParsedMail> {
    const diffsByLabel = [...Map.groupBy(this.#diffs, ({ name }) => parseFileNameLabel(name) ?? "v0")];
    let replyHeaders: string[] = [];
    for (const [, diffs] of diffsByLabel.sort(([left], [right]) => (isHigherVersionLabel(left, right) ? 1 : -1))) {
      const messageId = `<${hashJson(diffs.map(({ name, bytes }) => [name, computeSha256(bytes)]))}@${SYNTHETIC_DOMAIN}>`;
      const title = basename(this.path).replace(/^\.$/, "") || diffs[0]?.name || "";
      const headers = [`From: Unknown <unknown@${SYNTHETIC_DOMAIN}>`, `Subject: ${encodeMimeWord(title)}`];
      yield await parseMail({
        raw: composePatchMail(diffs, [...headers, `Message-ID: ${messageId}`, ...replyHeaders]),
      });
      replyHeaders = [`In-Reply-To: ${messageId}`];
    }
  }
}
