"use client";

import { type ReactNode, useRef, useState } from "react";
import { TextButton } from "./form-controls";
import { ScrollArea } from "./scroll-area";

interface Props {
  text: string;
  /** The label of the button, and the accessible name of the text. */
  labels: [buttonLabel: string, textLabel: string];
  isOpen?: boolean;
}

export function CopyableText({ text, labels: [buttonLabel, textLabel], isOpen = false }: Props): ReactNode {
  const textRef = useRef<HTMLPreElement>(null);
  const [statusMessage, setStatusMessage] = useState("");

  async function copyText(): Promise<void> {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      setStatusMessage("Copied.");
    } catch {
      // The Clipboard API is available only in a secure context.
      textRef.current?.closest("details")?.setAttribute("open", "");
      if (textRef.current) getSelection()?.selectAllChildren(textRef.current);
      setStatusMessage("Text selected. Copy it with the keyboard.");
    }
  }

  return (
    <div className="flex flex-wrap items-start gap-x-4 gap-y-1">
      <TextButton label={buttonLabel} onClick={copyText} />
      <output className="text-muted empty:hidden">{statusMessage}</output>
      <details open={isOpen} className="min-w-0 grow basis-32">
        <summary className="w-fit cursor-pointer text-muted">Show as text</summary>
        <ScrollArea label={textLabel} className="box mt-2 bg-panel">
          <pre ref={textRef} className="p-3 text-xs leading-5">
            {text}
          </pre>
        </ScrollArea>
      </details>
    </div>
  );
}
