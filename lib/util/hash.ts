import { hash } from "node:crypto";

export function computeSha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

function sortObjectKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** Hashes JSON values regardless of property order, which jsonb does not preserve. */
export function hashJson(...parts: unknown[]): string {
  return computeSha256(JSON.stringify(parts, sortObjectKeys)).slice(0, 32);
}
