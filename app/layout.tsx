import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GlobalShortcuts } from "@/components/keyboard/global-shortcuts";
import { LoadingBar } from "@/components/layout/loading-bar";
import { SearchBox } from "@/components/layout/search-box";
import { Link } from "@/components/ui/link";
import { canReview, isAuthenticatedUser } from "@/lib/accounts/roles";
import { getPageHref } from "@/lib/api/page-urls";
import { countUnreadNotifications } from "@/lib/dashboard/notifications/notifications";
import { loadCurrentCaller } from "./page-data";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Patchbench", template: "%s · Patchbench" } };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const caller = await loadCurrentCaller();
  const unreadCount = isAuthenticatedUser(caller) ? await countUnreadNotifications(caller) : 0;
  return (
    <html lang="en">
      <body>
        <header className="border-line border-b bg-panel">
          <a href="#main" className="button absolute top-1 left-1 not-focus:sr-only">
            Skip to the content
          </a>
          <nav
            aria-label="Site"
            className="mx-auto flex max-w-[90rem] flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2"
          >
            <Link href={getPageHref("/")} className="font-semibold text-base text-ink">
              Patchbench
            </Link>
            <Link href={getPageHref("/results")}>Results</Link>
            {isAuthenticatedUser(caller) && (
              <Link href={getPageHref("/inbox")}>
                Inbox {unreadCount > 0 && <span className="count">{unreadCount}</span>}
              </Link>
            )}
            <SearchBox />
            {canReview(caller) && <Link href={getPageHref("/import")}>Import</Link>}
            {canReview(caller) && <Link href={getPageHref("/runners")}>Runners</Link>}
            {caller.role === "admin" && <Link href={getPageHref("/people")}>People</Link>}
            {isAuthenticatedUser(caller) ? (
              <Link href={getPageHref("/account")}>{caller.name}</Link>
            ) : (
              <Link href={getPageHref("/sign-in")}>Sign in</Link>
            )}
            <GlobalShortcuts />
          </nav>
          <LoadingBar />
        </header>
        <main id="main" tabIndex={-1} className="mx-auto max-w-[90rem] space-y-4 px-4 py-4 outline-none">
          {children}
        </main>
      </body>
    </html>
  );
}
