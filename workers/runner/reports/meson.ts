import { z } from "zod";
import type { TestCase } from "@/lib/runner-protocol/reports";
import { parseTap } from "./tap";
import type { TestReport } from "./test-report";

const MesonLogEntry = z.object({
  name: z.string(),
  result: z.string(),
  command: z.array(z.string()).nullish(),
  stdout: z.string().nullish(),
  stderr: z.string().nullish(),
});
type MesonLogEntry = z.output<typeof MesonLogEntry>;

const STATUS_BY_MESON_RESULT: Record<string, TestCase["status"]> = {
  OK: "passed",
  EXPECTEDFAIL: "passed",
  SKIP: "skipped",
};

const EMPTY_PLAN_PATTERN = /^1\.\.0\s*$/m;

/** Meson writes "project:suite / name" or "suite - project:name". PostgreSQL's "regress/regress" adds nothing. */
function getTestPath(entry: MesonLogEntry, suiteName: string): string[] {
  const name = entry.name.replace(/^\S+ \/ |^(\S+ - )?[\w.-]+:(?!:)/, "");
  return name.split("/").filter((part) => part !== suiteName);
}

function toTestReport(entry: MesonLogEntry, suiteName: string): TestReport {
  const path = getTestPath(entry, suiteName);
  const status = STATUS_BY_MESON_RESULT[entry.result] ?? "failed";
  const stdout = entry.stdout ?? "";
  const detail = `${entry.result}\n${stdout.replace(/^ok .*\n/gm, "")}\n${entry.stderr ?? ""}`.trim();
  const tap = parseTap(stdout);
  // The checks in a Perl script have ports and paths in their names, which differ from run to run.
  const isScript = entry.command?.at(-1)?.endsWith(".pl");
  if (tap.tests.length === 0 || isScript || entry.result === "EXPECTEDFAIL") {
    if (path.length === 0 && status === "failed") return { tests: [], unfinished: detail };
    // Meson reports an empty TAP plan as a skip, although no skip was requested.
    if (status === "skipped" && EMPTY_PLAN_PATTERN.test(stdout) && !tap.skipReason)
      return { tests: [], unfinished: `${entry.name} has an empty plan, and gives no reason.` };
    const reason = status === "skipped" ? (tap.skipReason ?? tap.tests.find((test) => test.detail)?.detail) : undefined;
    const test = { name: path.join("/") || suiteName, status, detail: status === "failed" ? detail : reason };
    return { tests: [test], unfinished: null };
  }
  const tests = tap.tests.map((test) => ({ ...test, name: [...path, test.name].join("/") }));
  const hasFailedSubtest = entry.result !== "TIMEOUT" && tests.some((test) => test.status === "failed");
  const unexplainedFailure =
    status === "failed" && !hasFailedSubtest ? `${entry.name} ended with ${entry.result}.` : null;
  return { tests, unfinished: tap.unfinished ?? unexplainedFailure };
}

/** Reads testlog.json. A Meson test that prints TAP is expanded into its TAP tests. */
export function parseMeson(text: string, suiteName: string): TestReport {
  const lines = text.split("\n").filter((line) => line.trim());
  const reports = lines.map((line) => toTestReport(MesonLogEntry.parse(JSON.parse(line)), suiteName));
  return {
    tests: reports.flatMap((report) => report.tests),
    unfinished: reports.find((report) => report.unfinished)?.unfinished ?? null,
  };
}
