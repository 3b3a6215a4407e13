export interface MailArchive {
  kind: "postgresql" | "public-inbox";
  /** Without a trailing slash. */
  root: string;
}

/** A public-inbox URL has a path to the inbox. Any other URL is assumed to use postgresql.org's archive software. */
export function parseArchiveUrl(url: string): MailArchive {
  const { origin, pathname } = new URL(url);
  const isPublicInbox = !/^\/($|list(\/|$)|message-id(\/|$))/.test(pathname);
  return isPublicInbox
    ? { kind: "public-inbox", root: origin + pathname.replace(/\/+$/, "") }
    : { kind: "postgresql", root: origin };
}

export function getArchiveMessageUrl({ kind, root }: MailArchive, messageId: string): string {
  const encodedId = encodeURIComponent(messageId);
  return kind === "postgresql" ? `${root}/message-id/${encodedId}` : `${root}/${encodedId}/`;
}

export function getThreadMboxUrl({ kind, root }: MailArchive, messageId: string): string {
  const encodedId = encodeURIComponent(messageId);
  return kind === "postgresql" ? `${root}/message-id/mbox/${encodedId}` : `${root}/${encodedId}/t.mbox.gz`;
}

/** Returns the Commitfest and Hackorum URLs, which apply only to postgresql.org's archive. */
export function getDefaultSiteUrls(archiveUrl: string | null): { commitfest: string | null; hackorum: string | null } {
  return archiveUrl && new URL(archiveUrl).host === "www.postgresql.org"
    ? { commitfest: "https://commitfest.postgresql.org", hackorum: "https://hackorum.dev" }
    : { commitfest: null, hackorum: null };
}
