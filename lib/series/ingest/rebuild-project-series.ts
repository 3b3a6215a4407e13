import { loadBlob } from "../../db/blobs";
import { getDb } from "../../db/client";
import { MAIL_TOO_LARGE_WARNING } from "../../mail/mime/raw-mail";
import { type ParsedMail, parseMail } from "../../mail/parse-mail";
import { MESSAGE_ID_CONFLICT_WARNING } from "./deduplicate-mails";
import { MAX_BATCH_BYTES, MAX_BATCH_MAILS } from "./import-mails";
import { withMailLock } from "./mail-lock";
import { replaceMails } from "./replace-mails";

/** Parses the next batch of stored mails after `afterId` again, and returns their IDs. */
function rebuildMailBatch(projectId: number, afterId: number): Promise<number[]> {
  return withMailLock(projectId, async (tx) => {
    const mails = await tx.mail.findMany({
      where: { projectId, removed: false, id: { gt: afterId } },
      select: { id: true, rawHash: true, warnings: true },
      orderBy: { id: "asc" },
      take: MAX_BATCH_MAILS,
    });
    const parsedMails = new Map<number, ParsedMail>();
    let batchBytes = 0;
    for (const { id, rawHash, warnings } of mails) {
      const raw = await loadBlob(rawHash, tx);
      const mail = await parseMail({ raw, warning: warnings.find((warning) => warning === MAIL_TOO_LARGE_WARNING) });
      if (warnings.includes(MESSAGE_ID_CONFLICT_WARNING)) mail.warnings.push(MESSAGE_ID_CONFLICT_WARNING);
      parsedMails.set(id, mail);
      batchBytes += raw.length;
      if (batchBytes > MAX_BATCH_BYTES) break;
    }
    if (parsedMails.size > 0) await replaceMails(tx, projectId, parsedMails);
    return [...parsedMails.keys()];
  });
}

/** Parses every stored mail of a project again, and derives its series again. Returns the number of mails. */
export async function rebuildProjectSeries(projectId: number): Promise<number> {
  let mailCount = 0;
  for (
    let ids = await rebuildMailBatch(projectId, 0);
    ids.length > 0;
    ids = await rebuildMailBatch(projectId, ids.at(-1) ?? 0)
  ) {
    mailCount += ids.length;
  }
  return mailCount;
}

/** Followed by a project ID. A migration inserts such a setting when the parsing or derivation rules have changed. */
const CURSOR_SETTING_PREFIX = "derive-cursor:";

/** Rebuilds the projects that a migration has marked. The cursor is stored, so the rebuild resumes after a restart. */
export async function rebuildPendingProjects(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const setting = await getDb().setting.findFirst({ where: { name: { startsWith: CURSOR_SETTING_PREFIX } } });
    if (!setting) return;
    const projectId = Number(setting.name.slice(CURSOR_SETTING_PREFIX.length));
    const lastId = (await rebuildMailBatch(projectId, Number(setting.value))).at(-1);
    if (lastId === undefined) await getDb().setting.deleteMany({ where: setting });
    else await getDb().setting.updateMany({ where: setting, data: { value: String(lastId) } });
  }
}
