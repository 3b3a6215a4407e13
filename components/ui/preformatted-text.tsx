import type { ReactNode } from "react";

/** Monospaced, wrapped text, such as program output or a script. */
export function PreformattedText({ text }: { text: string }): ReactNode {
  return <pre className="box whitespace-pre-wrap bg-panel p-3 text-xs leading-5 wrap-anywhere">{text.trimEnd()}</pre>;
}
