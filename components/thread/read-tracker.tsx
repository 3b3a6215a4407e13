"use client";

import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { buildApiPath } from "@/lib/api/paths";
import { sendApiRequest } from "../ui/api-request";

const LastReadMailIdContext = createContext(0);

interface Props {
  series: number;
  /** ID of the last mail read before this visit. Null if the caller is not signed in. */
  lastReadMailId: number | null;
  /** The value of `lastReadMailId` once this page has been read. */
  nextLastReadMailId: number;
  children: ReactNode;
}

/** Marks the page's mails as read. Mails that were unread keep their tag while the page stays open. */
export function ReadTracker({ series, lastReadMailId, nextLastReadMailId, children }: Props): ReactNode {
  const [initialLastReadMailId] = useState(lastReadMailId ?? 0);
  const hasUnreadMails = lastReadMailId !== null && nextLastReadMailId > lastReadMailId;
  useEffect(() => {
    if (hasUnreadMails)
      void sendApiRequest(buildApiPath("POST /series/{series}/visits", { series }), "POST", {
        upTo: nextLastReadMailId,
      });
  }, [series, nextLastReadMailId, hasUnreadMails]);
  return <LastReadMailIdContext value={initialLastReadMailId}>{children}</LastReadMailIdContext>;
}

/** On a first visit every mail is unread, so none is tagged. */
export function UnreadTag({ mailId }: { mailId: number }): ReactNode {
  const initialLastReadMailId = use(LastReadMailIdContext);
  return initialLastReadMailId > 0 && mailId > initialLastReadMailId && <span className="count">new</span>;
}
