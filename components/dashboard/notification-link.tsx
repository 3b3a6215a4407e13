"use client";

import type { ReactNode } from "react";
import { buildApiPath } from "@/lib/api/paths";
import type { NotificationView } from "@/lib/api/schemas/dashboard";
import { sendApiRequest } from "../ui/api-request";
import { Link } from "../ui/link";

/** Clicking the link marks the notification as read. */
export function NotificationLink({
  notification: { id, url, text, isRead },
}: {
  notification: NotificationView;
}): ReactNode {
  const markRead = (): unknown => isRead || sendApiRequest(buildApiPath("POST /account/inbox/read"), "POST", { id });
  return (
    <Link
      href={url.slice(new URL(url).origin.length)}
      onClick={markRead}
      onAuxClick={markRead}
      data-stop="line"
      className={isRead ? "font-normal" : "font-semibold"}
    >
      {text}
    </Link>
  );
}
