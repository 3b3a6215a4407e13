// The URLs of the pages in app/. An "href" starts at the root, and a "page path" is relative to a series page.
// Page paths are stored in notifications and returned by the API, so their formats must not change.
import { buildQueryString } from "./query-string";
import type { SeriesFilter } from "./schemas/queries";

/** The query parameters of each page without path parameters. */
interface PageQueries {
  "/": SeriesFilter & { after?: string | null; before?: string | null };
  "/account": never;
  "/import": { project: string };
  "/inbox": { unread: boolean; after?: string };
  "/people": never;
  "/results": { project: string; measure?: string; after?: string };
  "/runners": never;
  "/sign-in": { error: "link" };
  "/sign-in/link": { token: string };
  "/sign-up": never;
}

type SeriesPage =
  | "claims"
  | "concerns"
  | "correct"
  | "performance"
  | "performance/edit"
  | "review"
  | "thread"
  | `${"changes" | "patches" | "performance/studies" | "tests" | "trials"}/${number}`
  | `performance/${number}/${number}`;

/** A page path, with an optional query or fragment, which must already be encoded. */
export type SeriesPagePath = SeriesPage | `${SeriesPage}${"?" | "#"}${string}`;

type ChangesPageQuery = { patch?: number | null; against?: number | null };

export function getPageHref<Path extends keyof PageQueries>(path: Path, query?: PageQueries[Path]): string {
  return query ? `${path}?${buildQueryString(query)}` : path;
}

export function getSeriesListUrl(query: PageQueries["/"]): string {
  return getPageHref("/", query).replace(/\?$/, "");
}

/** `nextHref` is the page to open after signing in. */
export function getSignInHref(nextHref: string): string {
  return `/sign-in?next=${encodeURIComponent(nextHref)}`;
}

export function getProjectHref(project: string): string {
  return `/projects/${project}`;
}

/** Returns the editor of the standing benchmark `name`, or of a new one. */
export function getStandingBenchmarkHref(project: string, name?: string): string {
  return `${getProjectHref(project)}/edit${name === undefined ? "" : `?name=${encodeURIComponent(name)}`}`;
}

export function getRunHref(run: number): string {
  return `/runs/${run}`;
}

export function getSeriesHref(series: number, page?: SeriesPagePath): string {
  return page ? resolvePagePath(series, page) : `/series/${series}`;
}

/** Returns the href of a page path from the database or the API, where its type is `string`. */
export function resolvePagePath(series: number, page: string): string {
  return `${getSeriesHref(series)}/${page}`;
}

export function getMailFragment(messageId: string): string {
  return `#${encodeURIComponent(messageId)}`;
}

/** The query parameter selects the page of a long thread. */
export function getMailPagePath(messageId: string): SeriesPagePath {
  return `thread?mail=${encodeURIComponent(messageId)}${getMailFragment(messageId)}`;
}

export function getMailHref(series: number, messageId: string): string {
  return getSeriesHref(series, getMailPagePath(messageId));
}

export function getConcernPagePath(concern: number): SeriesPagePath {
  return `concerns#concern-${concern}`;
}

export function getProbePagePath(probe: number): SeriesPagePath {
  return `concerns#probe-${probe}`;
}

export function getChangesPagePath(version: number, query: ChangesPageQuery = {}): SeriesPagePath {
  const queryString = buildQueryString(query);
  return queryString ? `changes/${version}?${queryString}` : `changes/${version}`;
}

export function getChangesHref(series: number, version: number, query?: ChangesPageQuery): string {
  return getSeriesHref(series, getChangesPagePath(version, query));
}

/** Returns the details page of a benchmark result, or the run's log if the run produced no cell. */
export function getResultHref(
  series: number,
  result?: { run: number | null; cell: number | null },
): string | undefined {
  if (!result?.run) return undefined;
  return result.cell ? getSeriesHref(series, `performance/${result.run}/${result.cell}`) : getRunHref(result.run);
}
