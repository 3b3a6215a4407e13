import { route } from "@/app/api/v1/route-handler";
import { isAuthenticatedUser, requireReviewer } from "@/lib/accounts/roles";
import { type EventTopic, subscribeToEvents } from "@/lib/db/events";
import { loadRunWithLog } from "@/lib/runs/runs";
import { resolveSeriesId } from "@/lib/series/queries/resolve-series";

/** Streams server-sent events without a payload. Each one signals that the page's data may have changed. */
export const GET = route("GET /events", async ({ caller, query }) => {
  const { series, run, runners, lists } = query();
  const topics: EventTopic[] = run ? [`run:${(await loadRunWithLog(run, caller)).id}`] : [lists ? "lists" : "mail"];
  if (isAuthenticatedUser(caller)) topics.push(`inbox:${caller.id}`);
  if (runners && requireReviewer(caller)) topics.push("runners");
  if (series) topics.push(`series:${await resolveSeriesId(String(series), caller)}`);

  let unsubscribe: () => void;
  const events = new ReadableStream<Uint8Array>({
    start(controller) {
      const sendEvent = (): void => controller.enqueue(Buffer.from("data: changed\n\n"));
      unsubscribe = subscribeToEvents(topics, sendEvent);
      // The data may have changed between rendering the page and subscribing.
      sendEvent();
    },
    cancel: () => unsubscribe(),
  });
  return new Response(events, {
    headers: { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" },
  });
});
