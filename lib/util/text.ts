/** Avoids Intl, whose first use takes a fifth of a CLI command's run time. */
export function formatInteger(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatInteger(count)} ${count === 1 ? singular : plural}`;
}

export function formatFileSize(bytes: number): string {
  const [size, unit] = bytes < 1e3 ? [bytes, "bytes"] : bytes < 1e6 ? [bytes / 1e3, "kB"] : [bytes / 1e6, "MB"];
  return `${size.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

export function formatShortSha(sha: string): string {
  return sha.slice(0, 10);
}

export const MAIL_WIDTH_COLUMNS = 72;

export function wrapText(text: string, { indent = "", breakLongWords = false } = {}): string[] {
  const width = Math.max(20, MAIL_WIDTH_COLUMNS - indent.length);
  const linePattern = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S${breakLongWords ? `{${width}}` : "+"}`, "gu");
  return (text.replace(/\s+/g, " ").match(linePattern) ?? []).map((line) => indent + line.trimEnd());
}

/** Normalizes `text` for comparison, since mail clients and code formatters change whitespace. */
export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Formats an ISO 8601 timestamp as "YYYY-MM-DD HH:MM". */
export const formatIsoMinute = (timestamp: string): string => timestamp.slice(0, 16).replace("T", " ");

export const stripReplyPrefix = (subject: string): string => subject.replace(/^(re: *)+/i, "");
