import { useEffect, useState } from "react";
import { readLocalStorage, useLocalStorage, writeLocalStorage } from "./use-local-storage";

/**
 * Tracks the value that an edit started from (`baseline`), persisted with the form's fields under `storageKey`.
 * `expected` is for the server's conflict check: the baseline or, once a conflict was reported, `current`.
 */
export function useEditBaseline<Value>(
  current: Value,
  storageKey?: string,
): { baseline: Value; expected: Value; onConflict(): void } {
  const [initialValue] = useState(current);
  const [storedBaseline] = useLocalStorage<Value>(`edited ${storageKey}`);
  const [hasConflict, setHasConflict] = useState(false);
  useEffect(() => {
    if (storageKey && readLocalStorage(`edited ${storageKey}`) === null)
      writeLocalStorage(`edited ${storageKey}`, initialValue ?? null);
  }, [storageKey, initialValue]);
  const baseline = storedBaseline ?? initialValue;
  return { baseline, expected: hasConflict ? current : baseline, onConflict: () => setHasConflict(true) };
}
