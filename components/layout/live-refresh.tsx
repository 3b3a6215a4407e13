"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";

const REFRESH_THROTTLE_MS = 700;
const RECONNECT_DELAY_MS = 3000;

interface Props {
  series?: number;
  run?: number;
  runners?: true;
  lists?: true;
}

/** Refreshes the page whenever the server sends a change event for one of `topics`. */
export function LiveRefresh(topics: Props): ReactNode {
  const router = useRouter();
  const eventsPath = buildApiPath("GET /events", { formQuery: topics });
  const [isDisconnected, setDisconnected] = useState(false);

  useEffect(() => {
    let eventSource: EventSource | undefined;
    let refreshTimer: number | undefined;
    let reconnectTimer: number | undefined;
    let hasFailed = false;
    const scheduleRefresh = (): void => {
      hasFailed = false;
      setDisconnected(false);
      refreshTimer ??= window.setTimeout(() => {
        refreshTimer = undefined;
        router.refresh();
      }, REFRESH_THROTTLE_MS);
    };
    // Browsers allow six connections per origin, so hidden tabs close theirs.
    const connectIfVisible = (): void => {
      eventSource?.close();
      clearTimeout(reconnectTimer);
      if (document.hidden) return;
      eventSource = new EventSource(eventsPath);
      eventSource.onmessage = scheduleRefresh;
      // EventSource does not reconnect after an error response from a proxy.
      eventSource.onerror = () => {
        eventSource?.close();
        // A failed refresh would replace the page with the browser's error page.
        clearTimeout(refreshTimer);
        refreshTimer = undefined;
        setDisconnected(hasFailed);
        reconnectTimer = window.setTimeout(connectIfVisible, hasFailed ? RECONNECT_DELAY_MS : 0);
        hasFailed = true;
      };
    };
    connectIfVisible();
    document.addEventListener("visibilitychange", connectIfVisible);
    return () => {
      document.removeEventListener("visibilitychange", connectIfVisible);
      eventSource?.close();
      clearTimeout(refreshTimer);
      clearTimeout(reconnectTimer);
    };
  }, [eventsPath, router]);

  return (
    isDisconnected && (
      <output className="box fixed right-4 bottom-0 z-10 bg-panel px-3 py-2 text-warning">
        ! No connection to the server. This page may be out of date.
      </output>
    )
  );
}
