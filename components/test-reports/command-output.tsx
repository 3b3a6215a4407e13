import type { ReactNode } from "react";
import { ScrollArea } from "../ui/scroll-area";

const DIFF_LINE_CLASSES: Record<string, string> = { "-": "bg-removed", "+": "bg-added", "@": "text-muted" };

export function isUnifiedDiff(text: string): boolean {
  return /^@@ /m.test(text);
}

/** Shows a command's output, highlighted if it is a unified diff. */
export function CommandOutput({
  label,
  text,
  className = "",
}: {
  label: string;
  text: string;
  className?: string;
}): ReactNode {
  const lineClasses = isUnifiedDiff(text) ? DIFF_LINE_CLASSES : {};
  return (
    <ScrollArea label={label} className={`py-2 ${className}`}>
      <pre className="w-max min-w-full text-xs leading-5">
        {Array.from(text.matchAll(/[^\n]+\n?|\n/g), ({ 0: line, index }) => (
          <div key={index} className={`px-3 ${lineClasses[line[0] ?? ""] ?? ""}`}>
            {line}
          </div>
        ))}
      </pre>
    </ScrollArea>
  );
}
