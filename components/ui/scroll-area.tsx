import type { ReactNode } from "react";

/** A horizontally scrollable, keyboard-accessible container for content that must not wrap. */
export function ScrollArea({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
    <figure aria-label={label} tabIndex={0} className={`relative overflow-x-auto ${className}`}>
      {children}
    </figure>
  );
}
