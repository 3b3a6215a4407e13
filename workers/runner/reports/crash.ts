import type { TestCase } from "@/lib/runner-protocol/reports";

/** Also valid for `grep -E`. Omits the signals with which tests deliberately kill servers. */
export const CRASH_START_PATTERN = [
  "TRAP: (failed|Failed|Bad|Unaligned)",
  "Assertion .* failed",
  "Backtrace after signal",
  "was terminated by signal (4|6|7|8|11):",
  "PANIC: ",
  "ERROR: [A-Za-z]+Sanitizer",
  "[0-9]: runtime error: ",
  "VALGRINDERROR-BEGIN",
].join("|");
/** In a probe, SIGKILL also counts as a crash, since the OOM killer would otherwise go unreported. */
export const PROBE_CRASH_START_PATTERN = `${CRASH_START_PATTERN}|[0-9][)] was terminated by signal 9:`;
export const MAX_CRASH_LINES = 120;

const CRASH_END_PATTERN = /terminating any other active server processes|^Shadow bytes around|^--$/;
const LOG_PREFIX_PATTERN = /^\d{4}-\d\d-\d\d \d\d:\d\d.*? (?=[A-Z]{3,9}\d?: {2})/;
const CRASH_MESSAGE_PATTERN = /^PANIC|was terminated by signal|Failed process was running/;
/** The format of backtrace_symbols(). */
const STACK_FRAME_PATTERN = /^(.*?)(?:\(([\w.]*)(?:\+(0x[0-9a-f]+|0))?\))? ?\[(0x[0-9a-f]+)\]$/;

export interface StackFrame {
  /** Null for the main executable, since PostgreSQL overwrites its process name with its current activity. */
  file: string | null;
  /** The nearest function that the file exports. */
  name: string | null;
  address: bigint;
  /** The address at which `file` was loaded, or null if this frame does not determine it. */
  loadAddress: bigint | null;
}

export function parseStackFrame(line: string): StackFrame | null {
  const [, file = "", name, offset, address] = STACK_FRAME_PATTERN.exec(line.slice(0, 1000)) ?? [];
  if (!address) return null;
  const loadAddress = name ? null : offset ? BigInt(address) - BigInt(offset) : 0n;
  return { file: /^\/\S+$/.test(file) ? file : null, name: name || null, address: BigInt(address), loadAddress };
}

/** Returns the lines of the first crash in `log`, without interleaved lines from other sessions. */
export function extractCrashLines(log: string, startPattern = CRASH_START_PATTERN): string[] | null {
  const matchIndex = new RegExp(startPattern).exec(log)?.index;
  if (matchIndex === undefined) return null;
  const lineStart = log.lastIndexOf("\n", matchIndex) + 1;
  const crashLines: string[] = [];
  let isCrashLine = true;
  for (const line of log.slice(lineStart, lineStart + 50_000).split("\n", MAX_CRASH_LINES)) {
    if (CRASH_END_PATTERN.test(line)) break;
    const text = line.replace(LOG_PREFIX_PATTERN, "").replace(/^==[\d:. ]+== ?/, "");
    if (line.startsWith("Backtrace after") && crashLines.some(parseStackFrame)) isCrashLine = false;
    else if (!line.startsWith("\t") && !parseStackFrame(line))
      isCrashLine = !LOG_PREFIX_PATTERN.test(line) || CRASH_MESSAGE_PATTERN.test(text);
    else if (parseStackFrame(line) && !crashLines.some(parseStackFrame)) isCrashLine = true;
    if (isCrashLine && !text.startsWith("VALGRINDERROR")) crashLines.push(text);
  }
  return crashLines;
}

// After a crash, PostgreSQL warns the other sessions or rejects their connections. The warning does not always arrive.
const ABORTED_BY_CRASH_PATTERN =
  /^[^- ].*(because of crash of another server process|database system is (in recovery mode|not yet accepting|starting up)|connection to server .* failed: (No such file|Connection refused|server closed))/m;
const LOST_CONNECTION_PATTERN = /^([^- ].*)?server closed the connection unexpectedly/m;

export interface Crash {
  /** The log lines and backtrace of the first crash. */
  report: string;
  /** The last line of each query that crashed. */
  queries: string[];
}

export function extractCrashedQueries(log: string): string[] {
  const queries = log.match(/(?<=Failed process was running: ).*(?:\n\t.*)*/g) ?? [];
  return queries.flatMap((query) => query.split("\n").at(-1)?.trim() || []);
}

/** Returns the tests that failed only because another test crashed the server. */
export function findTestsAbortedByCrash(tests: readonly TestCase[], queries: readonly string[]): TestCase[] {
  const failedTests = tests.filter(({ status }) => status === "failed");
  const findAbortMessageIndex = ({ detail = "" }: TestCase): number =>
    ABORTED_BY_CRASH_PATTERN.exec(detail)?.index ?? Number.POSITIVE_INFINITY;
  const findLostConnectionIndex = ({ detail = "" }: TestCase): number =>
    LOST_CONNECTION_PATTERN.exec(detail)?.index ?? Number.POSITIVE_INFINITY;
  const suspectTests = failedTests.filter((test) => findLostConnectionIndex(test) < findAbortMessageIndex(test));
  const testsWithCrashedQuery = suspectTests.filter((test) =>
    queries.some((query) => test.detail?.slice(0, findLostConnectionIndex(test)).includes(query)),
  );
  const crashingTests = testsWithCrashedQuery.length > 0 ? testsWithCrashedQuery : suspectTests;
  return failedTests.filter(
    (test) =>
      Number.isFinite(Math.min(findAbortMessageIndex(test), findLostConnectionIndex(test))) &&
      !crashingTests.includes(test),
  );
}
