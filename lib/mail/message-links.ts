import { normalizeMessageId } from "./mime/headers";

const URL_PATTERN = /https?:\/\/[^\s<>"]+/g;
const MAX_MENTIONS = 50;
/**
 * A Message-ID may contain slashes. postgr.es/m/ redirects to /message-id/, so it accepts the same views (flat, raw and
 * so on). The prefix is sometimes pasted twice.
 */
const ARCHIVE_PATH_PATTERN =
  /^(?:(?:\/https?:\/)?(?:\/[a-z.]+\.[a-z]+)?\/(?:m|message-id|messages\/by-id)(?=\/))+(?:\/(?:flat|raw|mbox|resend))?\/(.*(?:@|%40)[^/]*)/i;

function tryDecodeUriComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Parses a link in the format of postgresql.org, postgr.es, public-inbox or Hackorum. The host is ignored. */
export function parseMessageIdFromUrl(link: string): string | null {
  const [, path = "", fragment = ""] = /^https?:\/\/[^/]+([^?#]*)[^#]*#?(.*)/i.exec(link) ?? [];
  const messageId =
    /^message-id-(.+)/.exec(fragment)?.[1] ??
    ARCHIVE_PATH_PATTERN.exec(path)?.[1] ??
    path.split("/").find((segment) => /.(@|%40)./.test(segment));
  return normalizeMessageId(tryDecodeUriComponent(messageId ?? "")) || null;
}

/** Returns the Message-IDs in the archive links of `text`. */
export function extractLinkedMessageIds(text: string): string[] {
  const links = Array.from(text.matchAll(URL_PATTERN), ([link]) => link.slice(0, 2000).replace(/[.,;:)\]']{1,3}$/, ""));
  return [...new Set(links.flatMap((link) => parseMessageIdFromUrl(link) ?? []))].slice(0, MAX_MENTIONS);
}

/** Returns the Message-IDs in the Discussion, Link and Message-ID trailers of `commitMessage`. */
export function extractTrailerMessageIds(commitMessage: string): string[] {
  const trailers = commitMessage.matchAll(
    /^[ \t]*(discussion(?: of [\w ]{1,30})?|link|message-id):\s*(\S.*(?:\n[ \t]+https?:.*)*)/gim,
  );
  return Array.from(trailers, ([, , value = ""]) => {
    const [messageId] = /^(<[^\s:@]+@\S+>|[^\s/:@]+@\S+$)/.exec(value.trim()) ?? [];
    return messageId ? [normalizeMessageId(messageId)] : extractLinkedMessageIds(value);
  }).flat();
}
