"use client";

import type { ReactNode } from "react";

export function FormField({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label className={`grid gap-1 ${className}`}>
      <span className="text-muted">{label}</span>
      {children}
    </label>
  );
}

/** `ariaLabel` is the accessible name, if `label` alone is ambiguous. */
export function TextButton({
  label,
  ariaLabel,
  onClick,
}: {
  label: string;
  ariaLabel?: string;
  onClick(): void;
}): ReactNode {
  return (
    <button type="button" aria-label={ariaLabel} className="text-button" onClick={onClick}>
      {label}
    </button>
  );
}
