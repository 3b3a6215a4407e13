export const MAX_FEED_ENTRIES = 50;

export function createAtomResponse(feed: string): Response {
  return new Response(feed, {
    headers: { "content-type": "application/atom+xml; charset=utf-8", "cache-control": "no-store" },
  });
}
