// Without `turbopackIgnore`, the build would copy the whole checkout, with any private files, into dist/web.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** @returns {string} */
export function getDataDirectory() {
  const { PATCHBENCH_DATA, XDG_DATA_HOME } = process.env;
  return resolve(
    /* turbopackIgnore: true */ PATCHBENCH_DATA ||
      join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "patchbench"),
  );
}

/**
 * Node.js is installed here. Ignores PATCHBENCH_CACHE, so that one installation serves any number of build caches.
 * @returns {string}
 */
export function getDefaultCacheDirectory() {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "patchbench");
}

/** @returns {string} */
export function getCacheDirectory() {
  return resolve(/* turbopackIgnore: true */ process.env.PATCHBENCH_CACHE || getDefaultCacheDirectory());
}
