import picomatch from "picomatch";
import type { BuildProfile } from "@/lib/definitions/recipe";
import type { ChangedFile } from "./cache/source-repository";

// Files whose changes a plain Makefile does not detect. A recipe overrides the list with `scratch`.
const DEFAULT_CLEAN_BUILD_GLOBS = [
  "**/{configure,configure.*,Makefile,Makefile.*,makefile,GNUmakefile}",
  "**/*.{mk,in,am,ac,m4,h,hh,hpp,inc,def}",
];

/** Returns why an incremental build on the base might differ from a clean build, or null if it cannot differ. */
export function getCleanBuildReason(profile: BuildProfile, changes: readonly ChangedFile[]): string | null {
  const requiresCleanBuild = picomatch(profile.scratch ?? DEFAULT_CLEAN_BUILD_GLOBS, { dot: true });
  for (const { path, deleted } of changes) {
    if (requiresCleanBuild(path)) return `${path} changed`;
    if (deleted && !profile.scratch) return `${path} was deleted`;
  }
  return null;
}
