import { basename } from "node:path/posix";
import picomatch from "picomatch";
import type { BuildProfile, Recipe, TestMode, TestSuite } from "../definitions/recipe";
import type { JobSource, TestJob } from "../runner-protocol/jobs";

export interface SuiteScope {
  changedPaths: readonly string[];
  /** The directories of the tree that match a `touched` glob of the recipe. */
  directories: readonly string[];
  mode?: TestMode | undefined;
  /** If not empty, only these suites, and these tests as SUITE/TEST. */
  only?: readonly string[];
}

export interface PlannedSuite {
  job: TestJob;
  /**
   * A `core` suite is one that the recipe names, and a `changed` one has a changed file in its directory. A `related`
   * one tests changed code elsewhere.
   */
  relation: "core" | "changed" | "related" | "other";
  /** How many leading path components its directory shares with the nearest changed file. */
  sharedDepth: number;
}

/** Returns all ancestor directories of `paths`. */
function listParentDirectories(paths: readonly string[]): string[] {
  return paths.flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)));
}

function applyModeToSuite({ each, touched, ...suite }: TestSuite, mode: TestMode | undefined): TestSuite {
  if (!mode) return suite;
  const { profile = suite.profile, prepare, timeout } = mode;
  if (!prepare) return { ...suite, profile, timeout };
  // The setup depends on what `prepare` changes and exports, so both run in the suite's own shell.
  const { setup, ...suiteWithoutSetup } = suite;
  const run = [prepare, setup && `(\n${setup}\n) || exit`, suite.run].filter(Boolean).join("\n");
  return { ...suiteWithoutSetup, profile, timeout, run };
}

function listSuiteDirectories({ each, touched }: TestSuite, candidates: readonly string[]): (string | null)[] {
  if (!each && !touched) return [null];
  const hasSuite = picomatch(touched ?? []);
  return [...new Set([...(each ?? []), ...candidates.filter((directory) => hasSuite(directory))])];
}

/**
 * Plans the recipe's suites. A `[test.*]` table defines one suite, or one per directory, named after that directory.
 */
export function planSuites({ build, test, related }: Recipe, source: JobSource, scope: SuiteScope): PlannedSuite[] {
  const { changedPaths, directories, mode, only = [] } = scope;
  const changedDirectories = new Set(listParentDirectories(changedPaths));
  const candidates = [...new Set([...changedDirectories, ...directories])].sort();
  const getRelation = ({ each }: TestSuite, directory: string | null): PlannedSuite["relation"] => {
    if (directory === null || each?.includes(directory)) return "core";
    if (changedDirectories.has(directory)) return "changed";
    const matchesRelatedPath = Object.hasOwn(related, directory) && picomatch(related[directory] ?? []);
    return matchesRelatedPath && changedPaths.some((path) => matchesRelatedPath(path)) ? "related" : "other";
  };

  const suites = new Map<string, PlannedSuite>();
  for (const [tableName, definition] of Object.entries(test)) {
    const suite = applyModeToSuite(definition, mode);
    const profile = build[suite.profile] as BuildProfile;
    for (const directory of listSuiteDirectories(definition, candidates)) {
      const shortName = directory === null ? tableName : basename(directory);
      const suiteName = suites.has(shortName) ? (directory ?? tableName).replaceAll("/", ".") : shortName;
      const selectedTests = only.flatMap((name) =>
        name.startsWith(`${suiteName}/`) ? [name.slice(suiteName.length + 1)] : [],
      );
      const tests = only.length === 0 || only.includes(suiteName) ? null : selectedTests;
      suites.set(suiteName, {
        job: { kind: "test", profile, source, suiteName, suite, folder: directory, tests, recheck: false },
        relation: getRelation(definition, directory),
        sharedDepth: listParentDirectories([directory ?? ""]).filter((parent) => changedDirectories.has(parent)).length,
      });
    }
  }
  return [...suites.values()].filter(({ job }) => job.tests?.length !== 0);
}
