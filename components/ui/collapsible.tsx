import type { ReactNode } from "react";

interface Props {
  label: ReactNode;
  isOpen?: boolean;
  className?: string;
  children: ReactNode;
}

export function Collapsible({ label, isOpen, className = "", children }: Props): ReactNode {
  return (
    <details open={isOpen} className={`min-w-0 ${className}`}>
      <summary className="w-fit cursor-pointer text-muted">{label}</summary>
      <div className="mt-2 space-y-2">{children}</div>
    </details>
  );
}
