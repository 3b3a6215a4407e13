import { once } from "node:events";
import { ImapFlow } from "imapflow";
import { LIMITS } from "../config/limits";
import { extractHeaderBytes, MAIL_TOO_LARGE_WARNING } from "../mail/mime/raw-mail";
import { type ParsedMail, parseMail } from "../mail/parse-mail";
import { importMails, MAX_BATCH_MAILS } from "../series/ingest/import-mails";
import { AppError, getErrorMessage } from "../util/app-error";
import { decryptSecret, describeMissingMailboxKey } from "../util/secret-encryption";
import { finishImport } from "./finish-import";
import { type SourceWithProject, saveSourceCursor } from "./sources";

// A server may drop a connection that has idled for 29 minutes.
const IDLE_RENEWAL_INTERVAL_MS = 20 * 60_000;

function createImapClient({ protocol, hostname, port, username }: URL, password: string): ImapFlow {
  const secure = protocol === "imaps:";
  const host = hostname.replace(/^\[|\]$/g, "");
  return new ImapFlow({
    host,
    port: Number(port) || (secure ? 993 : 143),
    secure,
    // Requires STARTTLS except on loopback, so that the password never crosses a network unencrypted.
    doSTARTTLS: secure ? undefined : !["localhost", "127.0.0.1", "::1"].includes(host),
    auth: { user: decodeURIComponent(username), pass: password },
    logger: false,
    autoIdleDelay: 100,
    maxIdleTime: IDLE_RENEWAL_INTERVAL_MS,
  });
}

async function* fetchMailsByUid(client: ImapFlow, uids: number[]): AsyncGenerator<ParsedMail> {
  const query = { source: { maxLength: LIMITS.mailBytes + 1 } };
  for await (const { source: raw } of client.fetch(uids.join(","), query, { uid: true })) {
    if (!raw) continue;
    const isTooLarge = raw.length > LIMITS.mailBytes;
    yield await parseMail(isTooLarge ? { raw: extractHeaderBytes(raw), warning: MAIL_TOO_LARGE_WARNING } : { raw });
  }
}

/** The cursor is the mailbox's UIDVALIDITY and the last UID that was stored. */
async function importNewMails(
  client: ImapFlow,
  source: SourceWithProject,
  mailbox: string,
  signal: AbortSignal,
): Promise<string> {
  const { uidValidity } = await client.mailboxOpen(mailbox, { readOnly: true });
  const [storedUidValidity, storedUid] = source.cursor?.split(" ") ?? [];
  let lastUid = storedUidValidity === String(uidValidity) ? Number(storedUid) : 0;
  const matchingUids = await client.search({ uid: `${lastUid + 1}:*` }, { uid: true });
  if (!matchingUids) throw new Error("the search for new mail failed");
  // The range "n:*" matches the last mail even if its UID is below n.
  const uids = matchingUids.filter((uid) => uid > lastUid).sort((left, right) => left - right);
  do {
    const batch = uids.splice(0, MAX_BATCH_MAILS);
    if (batch.length > 0) {
      const importResult = await importMails(source.projectId, fetchMailsByUid(client, batch));
      await finishImport(source.project, importResult, source.watch && "live");
    }
    lastUid = batch.at(-1) ?? lastUid;
    // After an abort, another process may hold the source lock and have stored a later cursor.
    signal.throwIfAborted();
    await saveSourceCursor(source, `${uidValidity} ${lastUid}`);
  } while (uids.length > 0);
  return `${uidValidity} ${lastUid}`;
}

/**
 * The server reports new mail immediately, but not a recreated mailbox, so the mailbox is also reopened periodically.
 */
async function runMailboxImportLoop(
  client: ImapFlow,
  source: SourceWithProject,
  mailbox: string,
  signal: AbortSignal,
): Promise<never> {
  for (let { cursor } = source; ; ) {
    const newMailOrTimeout = once(client, "exists", {
      signal: AbortSignal.timeout(source.project.pollSeconds * 1000),
    }).catch(() => {});
    cursor = await importNewMails(client, { ...source, cursor }, mailbox, signal);
    await newMailOrTimeout;
  }
}

/** Imports mail as it arrives, until `signal` is aborted or the connection closes. The mailbox is opened read-only. */
export async function watchImapMailbox(source: SourceWithProject, signal: AbortSignal): Promise<void> {
  const url = new URL(source.url ?? "");
  const password = decryptSecret(source.password ?? "");
  if (password === null) throw new AppError("failed", describeMissingMailboxKey(url.href, source.project.name));
  const client = createImapClient(url, password).on("error", () => {});
  try {
    await client.connect();
    const importLoop = runMailboxImportLoop(
      client,
      source,
      decodeURIComponent(url.pathname.slice(1)) || "INBOX",
      signal,
    );
    await Promise.race([importLoop, once(client, "close", { signal })]);
  } catch (error) {
    if (signal.aborted) return;
    const cause = (error as { responseText?: string }).responseText ?? getErrorMessage(error);
    throw new AppError("unreachable", `Cannot read the mailbox on ${url.host} (${cause}). Check its URL and password.`);
  } finally {
    client.close();
  }
}
