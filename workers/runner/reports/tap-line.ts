import type { TestCase } from "@/lib/runner-protocol/reports";

const TEST_LINE_PATTERN = /^(not )?ok(?:\s+(\d+)|(?=\s|$))\s*(?:[-+](?:\s+|$))?(.*)$/s;
const DIRECTIVE_PATTERN = /(?:^|\s)#\s*(skip|todo|xfail)\w*:?(.*)$/is;
const PLAN_LINE_PATTERN = /^1\.\.(\d+)\s*(?:#\s*(?:skip\w*:?)?(.*))?/is;

const NUMBER_PATTERN = String.raw`\d+(?:[.,]\d+)?`;
const DURATION_PATTERN = String.raw`(?:\d+m ?)?${NUMBER_PATTERN} ?(?:[nuµμm]?s|m?secs?|(?:milli)?seconds?)`;
// Such as "12 ms" (pg_regress), "in 12ms" (Bats) and "(0.01s)". A bare "5s" is more often a part of the name.
const TRAILING_DURATION_PATTERN = new RegExp(
  String.raw`\s(?:(?:in|took) ${DURATION_PATTERN}|time[=:] ?${DURATION_PATTERN}|[(\[](?:(?:in|took|time[=:]) ?)?${DURATION_PATTERN}[)\]]|${NUMBER_PATTERN} ?ms)$`,
);
const MAX_DURATION_LENGTH = 50;

export interface TestLine extends Omit<TestCase, "name"> {
  /** Without its duration, so that it is equal in every run. May be empty. */
  description: string;
  number: string | undefined;
}

export interface PlanLine {
  testCount: number;
  /** The reason of a plan that skips all tests. May be empty. */
  comment: string;
}

function removeDuration(description: string): string {
  const duration = TRAILING_DURATION_PATTERN.exec(description.slice(-MAX_DURATION_LENGTH))?.[0] ?? "";
  return description.slice(0, description.length - duration.length).trimEnd();
}

/** `line` has no indentation. Returns null unless it is an `ok` or `not ok` line. */
export function parseTestLine(line: string): TestLine | null {
  const match = TEST_LINE_PATTERN.exec(line);
  if (!match) return null;
  const [, not, number, rest = ""] = match;
  const directive = DIRECTIVE_PATTERN.exec(rest);
  const [text = ""] = rest.slice(0, directive?.index).split(/(?:^| )# /, 1);
  const test = { description: removeDuration(text.trimEnd()).replace(/\\([#\\])/g, "$1"), number };
  const keyword = directive?.[1]?.toUpperCase();
  const reason = directive?.[2]?.trim();
  if (keyword === "SKIP") return { ...test, status: "skipped", ...(reason && { detail: reason }) };
  if (keyword && not) return { ...test, status: "skipped", detail: reason ? `${keyword}: ${reason}` : keyword };
  return { ...test, status: not ? "failed" : "passed" };
}

/** `line` has no indentation. Returns null unless it is a plan such as `1..4`. */
export function parsePlanLine(line: string): PlanLine | null {
  const match = PLAN_LINE_PATTERN.exec(line);
  return match && { testCount: Number(match[1]), comment: match[2]?.trim() ?? "" };
}
