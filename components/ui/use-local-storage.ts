import { useMemo, useSyncExternalStore } from "react";

const storageListeners = new Set<() => void>();

function subscribeToStorage(listener: () => void): () => void {
  storageListeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    storageListeners.delete(listener);
    removeEventListener("storage", listener);
  };
}

export function readLocalStorage<Value>(key: string): Value | null {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

export function writeLocalStorage(key: string, value: unknown): void {
  if (value === null) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify(value));
  for (const listener of storageListeners) listener();
}

/** State that is persisted in localStorage. Null if unset, and during server rendering. */
export function useLocalStorage<Value>(key: string): [Value | null, (value: Value | null) => void] {
  const json = useSyncExternalStore(
    subscribeToStorage,
    () => localStorage.getItem(key),
    () => null,
  );
  return [useMemo(() => JSON.parse(json ?? "null"), [json]), (value) => writeLocalStorage(key, value)];
}
