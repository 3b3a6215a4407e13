import { XMLBuilder } from "fast-xml-parser";
import { getPageHref, getSeriesListUrl } from "../api/page-urls";
import type { NotificationView, SeriesListItem } from "../api/schemas/dashboard";
import type { SeriesFilter } from "../api/schemas/queries";
import { requireEnvironmentVariable } from "../config/environment";
import { describeSeriesListItem, formatFilterName } from "../presentation/series-list";
import { formatVersionName } from "../presentation/summaries";
import { getSeriesAbsoluteUrl } from "../series/queries/series-outline";
import { hashJson } from "../util/hash";
import { stripControlCharacters } from "../util/sanitize";

interface FeedEntry {
  id: string;
  title: string;
  summary: string;
  author: string;
  url: string;
  date: string;
}

const EPOCH_ISO_DATE = new Date(0).toISOString();

const xmlBuilder = new XMLBuilder({ ignoreAttributes: false, suppressEmptyNode: true, format: true });

/** Removes the characters that XML cannot represent. */
const sanitizeXmlText = (value: string): string => stripControlCharacters(value).replace(/[\ufffe\uffff]/g, "");

function renderAtomFeed(title: string, url: string, entries: readonly FeedEntry[]): string {
  return xmlBuilder.build({
    "?xml": { "@_version": "1.0", "@_encoding": "utf-8" },
    feed: {
      "@_xmlns": "http://www.w3.org/2005/Atom",
      id: url,
      title: sanitizeXmlText(`Patchbench: ${title}`),
      link: { "@_href": url },
      updated:
        entries
          .map(({ date }) => date)
          .sort()
          .at(-1) ?? EPOCH_ISO_DATE,
      author: { name: "Patchbench" },
      entry: entries.map((entry) => ({
        id: entry.id,
        title: sanitizeXmlText(entry.title),
        link: { "@_href": entry.url },
        updated: entry.date,
        author: { name: sanitizeXmlText(entry.author) },
        summary: sanitizeXmlText(entry.summary),
      })),
    },
  });
}

export function renderInboxFeed(notifications: readonly NotificationView[]): string {
  const url = requireEnvironmentVariable("PATCHBENCH_ORIGIN") + getPageHref("/inbox");
  const entries = notifications.map((notification) => ({
    ...notification,
    id: `${url}#${notification.id}`,
    title: `${notification.title}: ${notification.text}`,
    summary: notification.text,
    author: "Patchbench",
  }));
  return renderAtomFeed("Inbox", url, entries);
}

/** A series gets a new entry for each version and, in the your-turn view, whenever its action items change. */
export function renderSeriesFeed(filter: SeriesFilter, items: readonly SeriesListItem[]): string {
  const entries = items.map((series) => ({
    id: `${getSeriesAbsoluteUrl(series.id)}#${series.version.number}${filter.view === "your-turn" ? `-${hashJson(series.duties)}` : ""}`,
    title: `${series.title}, ${formatVersionName(series.version)}`,
    summary: describeSeriesListItem(series),
    author: series.version.senderName || "Unknown",
    url: getSeriesAbsoluteUrl(series.id),
    date: series.updatedAt ?? EPOCH_ISO_DATE,
  }));
  return renderAtomFeed(
    formatFilterName(filter),
    requireEnvironmentVariable("PATCHBENCH_ORIGIN") + getSeriesListUrl({ view: "all", ...filter }),
    entries,
  );
}
