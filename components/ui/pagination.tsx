import type { ReactNode } from "react";
import { Link } from "./link";

type OptionalHref = string | null | undefined | false;

export function Pagination({
  first,
  previous,
  next,
}: {
  first?: OptionalHref;
  previous?: OptionalHref;
  next: OptionalHref;
}): ReactNode {
  if (!first && !previous && !next) return null;
  return (
    <nav aria-label="Pages" className="flex gap-4">
      {first && <Link href={first}>⇤ First</Link>}
      {previous && (
        <Link href={previous} rel="prev">
          ← Previous
        </Link>
      )}
      {next && (
        <Link href={next} rel="next" className="ml-auto">
          Next →
        </Link>
      )}
    </nav>
  );
}
