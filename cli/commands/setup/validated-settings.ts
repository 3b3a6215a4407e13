import type { Settings } from "../../serve/settings";

/** Call this before importing other modules, since some of them read settings at import time. */
export async function readValidatedSettings(): Promise<Settings> {
  return (await import("../../serve/settings")).readSettings();
}
