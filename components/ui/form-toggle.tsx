"use client";

import type { ReactNode } from "react";
import { TextButton } from "./form-controls";
import { useLocalStorage } from "./use-local-storage";
import { clearPersistedFields } from "./use-persisted-fields";

interface Props {
  label: string;
  ariaLabel?: string;
  /** The key under which the form persists its fields. */
  storageKey: string;
  /** `selection` is the text that was selected when the form was opened. */
  children(close: () => void, selection: string): ReactNode;
}

/** A button that expands into a form, which stays open across reloads until it is submitted or cancelled. */
export function FormToggle({ label, ariaLabel, storageKey, children }: Props): ReactNode {
  const [selection, setSelection] = useLocalStorage<string>(`open ${storageKey}`);
  if (selection === null)
    return <TextButton label={label} ariaLabel={ariaLabel} onClick={() => setSelection(String(getSelection()))} />;
  return children(() => {
    clearPersistedFields(storageKey);
    setSelection(null);
  }, selection);
}
