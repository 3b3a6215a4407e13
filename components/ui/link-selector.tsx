import type { ReactNode } from "react";
import { Link } from "./link";

interface LinkSelectorOption {
  label: string;
  href: string;
  isCurrent: boolean;
}

export function LinkSelector({ name, choices }: { name: string; choices: LinkSelectorOption[] }): ReactNode {
  return (
    <nav aria-label={name} className="flex items-baseline gap-2">
      <span className="w-14 shrink-0 text-muted">{name}</span>
      <div className="flex flex-wrap gap-1.5">
        {choices.map(({ label, href, isCurrent }) => (
          <Link key={href} href={href} aria-current={isCurrent ? "page" : undefined} className="choice">
            {label}
          </Link>
        ))}
      </div>
    </nav>
  );
}
