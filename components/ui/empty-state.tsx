import type { ReactNode } from "react";

/** Placeholder for an empty list. */
export function EmptyState({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="box space-y-1 px-4 py-10 text-center wrap-anywhere">
      <h2>{title}</h2>
      {children && <p className="mx-auto max-w-xl text-muted">{children}</p>}
    </div>
  );
}
