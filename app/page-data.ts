import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import type { ReviewContext } from "@/components/review/review-context";
import { authenticateRequest } from "@/lib/accounts/authenticate-request";
import { type Caller, canReview, isAuthenticatedUser } from "@/lib/accounts/roles";
import { REQUEST_PATH_HEADER } from "@/lib/api/internal-headers";
import { getSeriesHref, getSignInHref } from "@/lib/api/page-urls";
import { parsePathInteger } from "@/lib/api/schemas/queries";
import type { SeriesView } from "@/lib/api/schemas/series";
import { loadSeriesWithOverview } from "@/lib/overview/series-overview";
import { resolveTopics } from "@/lib/projects/topics";
import type { SeriesRunState } from "@/lib/results/run-state";
import type { StoredSeries } from "@/lib/series/queries/load-series";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";
import { isAppError } from "@/lib/util/app-error";
import { sanitizeForPostgres } from "@/lib/util/sanitize";

export interface PageProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

const getRequestPath = async (): Promise<string> => (await headers()).get(REQUEST_PATH_HEADER) ?? "/";

/** Turns an AppError from `load` into a redirect to the sign-in page or a 404 page, depending on its code. */
export async function withPageErrorHandling<Data>(load: () => Data | Promise<Data>): Promise<Data> {
  try {
    return await load();
  } catch (error) {
    if (!isAppError(error)) throw error;
    if (error.code === "unauthenticated" || error.code === "forbidden") redirect(getSignInHref(await getRequestPath()));
    if (error.code === "not-found" || error.code === "bad-input") notFound();
    throw error;
  }
}

export const loadCurrentCaller: () => Promise<Caller> = cache(async () => {
  const requestHeaders = await headers();
  return authenticateRequest(requestHeaders).catch(
    (error): Promise<Caller> => (isAppError(error) ? Promise.resolve({ role: "visitor" }) : Promise.reject(error)),
  );
});

const loadSeriesForRequest: (segment: string) => ReturnType<typeof loadSeriesWithOverview> = cache(async (segment) => {
  const caller = await loadCurrentCaller();
  const id = await withPageErrorHandling(() => resolveSeriesId(String(parsePathInteger(segment)), caller));
  if (String(id) !== segment) redirect((await getRequestPath()).replace(/^\/series\/[^/?]+/, getSeriesHref(id)));
  return loadSeriesWithOverview(id);
});

/**
 * Loads a series and checks read access.
 * Every series page must call this or `loadReviewContext`, since a check in the layout does not guard its pages.
 */
export async function loadPageSeries(segment: string): Promise<SeriesView> {
  return (await loadSeriesForRequest(segment)).overview;
}

export async function loadPageStoredSeries(id: number): Promise<StoredSeries> {
  return (await loadSeriesForRequest(String(id))).stored;
}

/** Returns the run state that the series view of this request is computed from. */
export async function loadPageRunState(id: number): Promise<SeriesRunState> {
  return (await loadSeriesForRequest(String(id))).runState;
}

/** Loads the review context of a series, together with its stored rows. */
export async function loadReviewContext(
  segment: string,
): Promise<{ reviewContext: ReviewContext; stored: StoredSeries }> {
  const [{ overview: series, stored }, caller] = [await loadSeriesForRequest(segment), await loadCurrentCaller()];
  const concernTopics = series.concerns.flatMap(({ topic }) => topic ?? []);
  const topics = [...new Set([...Object.keys(resolveTopics(stored.project.topics)), ...concernTopics])];
  return {
    reviewContext: { series, topics, reviewerId: isAuthenticatedUser(caller) && canReview(caller) ? caller.id : null },
    stored,
  };
}

export async function getSearchParam({ searchParams }: PageProps, name: string): Promise<string | undefined> {
  const [value] = [(await searchParams)[name]].flat();
  return value && sanitizeForPostgres(value);
}
