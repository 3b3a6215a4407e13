"use client";

import { useRouter } from "next/navigation";
import { Fragment, type ReactNode, useEffect, useRef, useState } from "react";
import { getPageHref } from "@/lib/api/page-urls";
import { SEARCH_OPERATORS } from "@/lib/api/series-filters";
import { moveFocus, shouldIgnoreShortcut } from "./focus-navigation";

const PAGE_PATH_BY_KEY: Record<string, string> = {
  d: getPageHref("/"),
  i: getPageHref("/inbox"),
  r: getPageHref("/results"),
};

const SHORTCUT_HELP_SECTIONS: Record<string, Record<string, string>> = {
  Global: {
    "?": "show this help",
    "/": "search",
    "g d": "dashboard",
    "g i": "inbox",
    "g r": "results",
    "j k": "next and previous row, mail or line",
    "1 – 9": "switch tabs",
  },
  "Changes tab": {
    "n p": "next and previous change",
    "] [": "next and previous file",
    "N P": "next and previous concern",
    c: "raise a concern on the line",
    v: "mark the file as seen",
    s: "toggle side by side",
  },
  "Search syntax": {
    '"in this order"': "exact phrase",
    "-word": "exclude a word; also negates an operator",
    ...Object.fromEntries(Object.values(SEARCH_OPERATORS)),
  },
};

function ShortcutHelpDialog({ onClose }: { onClose(): void }): ReactNode {
  const dialogRef = useRef<HTMLDialogElement>(null);
  useEffect(() => dialogRef.current?.showModal(), []);
  return (
    <dialog
      ref={dialogRef}
      closedby="any"
      onClose={onClose}
      aria-labelledby="key-sheet"
      className="box m-auto w-3xl bg-page text-ink backdrop:bg-scrim"
    >
      <form method="dialog" className="box-title justify-between">
        <h2 id="key-sheet">Keyboard shortcuts and search syntax</h2>
        <button type="submit" className="text-button">
          Close
        </button>
      </form>
      <div className="grid gap-x-8 gap-y-4 p-4 sm:grid-cols-2">
        {Object.entries(SHORTCUT_HELP_SECTIONS).map(([title, shortcuts]) => (
          <section key={title} className="space-y-2 sm:last:col-span-2">
            <h3 className="font-semibold">{title}</h3>
            <dl className="grid gap-x-3 gap-y-1 sm:grid-cols-[auto_1fr]">
              {Object.entries(shortcuts).map(([key, description]) => (
                <Fragment key={key}>
                  <dt>
                    <kbd>{key}</kbd>
                  </dt>
                  <dd className="text-muted">{description}</dd>
                </Fragment>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </dialog>
  );
}

/** Handles the shortcuts that work on every page, and opens the dialog that lists all shortcuts. */
export function GlobalShortcuts(): ReactNode {
  const router = useRouter();
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    let lastKey = "";
    const handleKeyDown = (event: KeyboardEvent): void => {
      const [{ key }, previousKey] = [event, lastKey];
      lastKey = key;
      if (shouldIgnoreShortcut(event) || document.querySelector("dialog[open]")) return;
      if (previousKey === "g" && Object.hasOwn(PAGE_PATH_BY_KEY, key)) router.push(PAGE_PATH_BY_KEY[key] as string);
      else if (key === "?") setOpen(true);
      else if (key === "/") document.querySelector<HTMLInputElement>("search input")?.select();
      else if (key === "j" || key === "k") moveFocus("line", key === "j" ? 1 : -1);
      else if (/^[1-9]$/.test(key)) document.querySelectorAll<HTMLElement>(".tabs > a")[Number(key) - 1]?.click();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", handleKeyDown);
    // Input before hydration is lost, so browser automation waits for this attribute.
    document.documentElement.dataset.hydrated = "";
    return () => removeEventListener("keydown", handleKeyDown);
  }, [router]);
  return (
    <>
      <button
        type="button"
        aria-label="Keyboard shortcuts and search help"
        className="tag cursor-pointer py-0.5 text-sm"
        onClick={() => setOpen(true)}
      >
        ?
      </button>
      {isOpen && <ShortcutHelpDialog onClose={() => setOpen(false)} />}
    </>
  );
}
