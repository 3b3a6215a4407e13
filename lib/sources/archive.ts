import type { ImportResultView } from "../api/schemas/series";
import type { Project } from "../db/generated/client";
import { isNotMailError } from "../mail/mbox/not-mail-error";
import { getThreadMboxUrl, type MailArchive, parseArchiveUrl } from "../projects/archive-urls";
import { importUpload } from "../series/ingest/import-mails";
import { AppError, isAppError } from "../util/app-error";
import { type DownloadRequest, fetchFromProjectHost } from "./http-client";

// Not a secret: postgresql.org publishes these credentials, which only block crawlers.
const POSTGRESQL_ARCHIVE_AUTHORIZATION = `Basic ${btoa("archives:antispam")}`;

export function requireProjectArchive({ name, archive }: Project): MailArchive {
  if (archive) return parseArchiveUrl(archive);
  throw new AppError(
    "bad-input",
    `${name} has no archive to fetch from. Run \`patchbench project set ${name} --archive URL\`.`,
  );
}

async function importFromUrl(project: Project, request: DownloadRequest): Promise<ImportResultView | null> {
  try {
    return await fetchFromProjectHost(project, request, (body) => importUpload(project.id, body));
  } catch (error) {
    if (!isAppError(error) || error.code !== "bad-input") throw error;
    const { host } = new URL(request.url);
    // For a hidden mail, the archive responds with a line of plain text.
    if (isNotMailError(error)) {
      throw new AppError(
        "not-found",
        `${host} responded with something other than mail. It may have hidden this mail.`,
      );
    }
    throw new AppError("unreachable", `The download from ${host} failed. ${error.message}`);
  }
}

export async function importThread(project: Project, messageId: string): Promise<ImportResultView> {
  const archive = requireProjectArchive(project);
  const authorization = archive.kind === "postgresql" ? POSTGRESQL_ARCHIVE_AUTHORIZATION : undefined;
  const importResult = await importFromUrl(project, { url: getThreadMboxUrl(archive, messageId), authorization });
  if (importResult) return importResult;
  throw new AppError(
    "not-found",
    `${archive.root} has no mail ${messageId}. A new mail can take some minutes to appear.`,
  );
}

/** Imports the results of a public-inbox query. Returns null if there are none. */
export function importSearchResults(
  project: Project,
  query: string,
  { wholeThreads = false } = {},
): Promise<ImportResultView | null> {
  const parameters = new URLSearchParams({ q: query, x: "m", ...(wholeThreads && { t: "1" }) });
  return importFromUrl(project, { url: `${requireProjectArchive(project).root}/?${parameters}`, method: "POST" });
}

/** Detects a wrong archive URL, which gets the same 404 response as a search without results. */
export async function verifyPublicInbox(project: Project): Promise<void> {
  const { root } = requireProjectArchive(project);
  if (!(await fetchFromProjectHost(project, { url: `${root}/description` }, async () => true)))
    throw new AppError("unreachable", `${root} is not a public-inbox. Check the project's archive URL.`);
}
