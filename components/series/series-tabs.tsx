"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "../ui/link";

interface Tab {
  label: string;
  href: string;
  /** The path prefix of the tab's pages, if it has more than one. */
  pathPrefix?: string;
}

export function SeriesTabs({ tabs }: { tabs: Tab[] }): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Series" className="tabs">
      {tabs.map(({ label, href, pathPrefix }) => (
        <Link
          key={label}
          href={href}
          aria-current={(pathPrefix ? path.startsWith(pathPrefix) : path === href) ? "page" : undefined}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
