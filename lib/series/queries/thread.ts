import { z } from "zod";
import { createPage, decodeCursor } from "../../api/pagination";
import type { Page } from "../../api/schemas/dashboard";
import type { PaginationQuery } from "../../api/schemas/queries";
import type { MailView } from "../../api/schemas/series";
import { loadBlob, loadBlobs } from "../../db/blobs";
import { hasSyntheticDomain, sanitizeLine } from "../../mail/mime/headers";
import { getBodyText, parseMimeMessageLeniently } from "../../mail/mime/parse-mime";
import type { FileContent } from "../../mail/mime/unpack-attachment";
import { getArchiveMessageUrl, parseArchiveUrl } from "../../projects/archive-urls";
import { AppError } from "../../util/app-error";
import { stripControlCharacters } from "../../util/sanitize";
import { collapseWhitespace } from "../../util/text";
import type { StoredMail, StoredSeries } from "./load-series";
import { findPatchNumberByMailId, findVersionByMailId, getSeriesParentMap } from "./series-accessors";

export interface MailContent {
  text: string;
  attachments: FileContent[];
}

export async function loadMailContent({ rawHash }: StoredMail, raw?: Buffer): Promise<MailContent> {
  const message = await parseMimeMessageLeniently(raw ?? (await loadBlob(rawHash)));
  return { text: stripControlCharacters(getBodyText(message)).trimEnd(), attachments: message.attachments };
}

/**
 * Throws unless the mail contains `passage`, and returns it without surrounding blank lines. Whitespace is ignored,
 * since a browser selection may have different line breaks.
 */
export async function validateMailPassage(mail: StoredMail, passage: string): Promise<string> {
  if (collapseWhitespace((await loadMailContent(mail)).text).includes(collapseWhitespace(passage)))
    return passage.replace(/^\s*\n/, "").trimEnd();
  throw new AppError("bad-input", "That passage is not in the mail. Copy it exactly from the mail's text.");
}

export async function loadMailAttachment(mail: StoredMail, number: number): Promise<FileContent> {
  const attachment = (await loadMailContent(mail)).attachments[number - 1];
  if (!attachment) throw new AppError("not-found", `The mail has no attachment ${number}.`);
  return attachment;
}

/** Loads the text and attachments of `mails`, by default all mails of the series. */
export async function loadMailViews(series: StoredSeries, mails = series.mails): Promise<MailView[]> {
  const parents = getSeriesParentMap(series);
  const getRawMail = await loadBlobs(mails.map(({ rawHash }) => rawHash));
  const archive = series.project.archive ? parseArchiveUrl(series.project.archive) : null;
  const views: MailView[] = [];
  for (const mail of mails) {
    const { text, attachments } = await loadMailContent(mail, getRawMail(mail.rawHash));
    const version = findVersionByMailId(series, mail.id);
    views.push({
      id: mail.id,
      messageId: mail.messageId,
      parent: parents.get(mail)?.id ?? null,
      subject: mail.subject,
      sender: mail.senderAddress,
      senderName: mail.senderName,
      date: mail.date?.toISOString() ?? null,
      text,
      attachments: attachments.map(({ filename, bytes }, index) => ({
        number: index + 1,
        filename: filename && sanitizeLine(filename),
        bytes: bytes.length,
      })),
      archiveUrl: archive && !hasSyntheticDomain(mail.messageId) ? getArchiveMessageUrl(archive, mail.messageId) : null,
      warnings: mail.warnings,
      version: version?.number ?? null,
      patch: version ? findPatchNumberByMailId(version, mail.id) : null,
      sidePatches: series.sidePatches
        .filter((patch) => patch.mailId === mail.id)
        .map(({ id, filename, reason }) => ({ id, filename, reason })),
    });
  }
  return views;
}

export async function loadThreadPage(series: StoredSeries, { after, limit }: PaginationQuery): Promise<Page<MailView>> {
  const lastMailId = decodeCursor(
    after,
    z.int().refine((id) => series.mailOrder.includes(id)),
  );
  const { items, next } = createPage(
    series.mails.slice(series.mailOrder.indexOf(lastMailId ?? 0) + 1),
    limit,
    ({ id }) => id,
  );
  return { items: await loadMailViews(series, items), next };
}
