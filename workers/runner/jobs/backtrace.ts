import type { TestSuite } from "@/lib/definitions/recipe";
import type { JobContext } from "../job-context";
import {
  CRASH_START_PATTERN,
  type Crash,
  extractCrashedQueries,
  extractCrashLines,
  MAX_CRASH_LINES,
  parseStackFrame,
} from "../reports/crash";

// The host decides where core dumps are written, so a crashing program prints its own backtrace.
const SIGNAL_HANDLER_SOURCE = `
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
static void report(int number) {
  void *frames[60];
  dprintf(2, "Backtrace after signal %d:\\n", number);
  int count = backtrace(frames, 60);
  if (count > 2) backtrace_symbols_fd(frames + 2, count - 2, 2);
  raise(number);
}
__attribute__((constructor)) static void install(void) {
  static char stack[65536];
  int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT};
  struct sigaction previous, action = {.sa_handler = report, .sa_flags = SA_RESETHAND | SA_ONSTACK};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
  for (int i = 0; i < 4; i++)
    if (!sigaction(fatal[i], 0, &previous) && previous.sa_handler == SIG_DFL) sigaction(fatal[i], &action, 0);
}`;

export const PRELOAD_SIGNAL_HANDLER_SCRIPT = `cc -shared -fPIC -xc -o /tmp/backtrace.so - <<'END' && export LD_PRELOAD=/tmp/backtrace.so${SIGNAL_HANDLER_SOURCE}\nEND\n`;

const SEARCH_CRASH_LOGS_SCRIPT = `IFS=; grep -ahE -m1 -A${MAX_CRASH_LINES} -e "$PATTERN" -- $LOGS | head -c 200000`;
const SEARCH_CRASHED_QUERIES_SCRIPT = `IFS=; grep -ah -A${MAX_CRASH_LINES} "Failed process was running" -- $LOGS | head -c 2000000`;
const SYMBOLIZE_FRAMES_SCRIPT = `while read -r address file; do addr2line -f -e "$file" "$address" 2>/dev/null | head -n 1 | grep . || echo; done`;

/** Runs a shell command in the sandbox, and returns its standard output. */
type RunCommand = (command: string, input?: string) => Promise<string>;

/** Replaces each stack frame in `lines` with the name of its function. `program` is the path of the main executable. */
async function symbolizeFrames(
  lines: readonly string[],
  program: TestSuite["program"],
  runCommand: RunCommand,
): Promise<string> {
  const frames = lines.map(parseStackFrame);
  const offsets = frames.map((frame, index) => {
    const loadAddress =
      frame && frames.find((other) => other?.file === frame.file && other.loadAddress !== null)?.loadAddress;
    if (!frame || typeof loadAddress !== "bigint") return "0";
    // A caller's frame holds the return address, which may already be in the next function.
    const isCaller = !lines[index - 1]?.startsWith("Backtrace after");
    return `0x${(frame.address - loadAddress - BigInt(isCaller)).toString(16)}`;
  });
  const input = frames.map((frame, index) => `${offsets[index]} ${frame ? (frame.file ?? program) : ""}\n`).join("");
  const functionNames = frames.some(Boolean) ? (await runCommand(SYMBOLIZE_FRAMES_SCRIPT, input)).split("\n") : [];
  const symbolizedLines = frames.map((frame, index) => {
    if (!frame) return lines[index];
    const functionName = offsets[index] === "0" ? null : functionNames[index]?.replace("??", "");
    return `    at ${functionName || frame.name || `${frame.file ?? program}+${offsets[index]}`}`;
  });
  return symbolizedLines.join("\n").trim();
}

/** Returns the first crash in the logs or output of a suite or a probe, with its backtrace symbolized. */
export async function findCrash(
  { sandbox, signal }: JobContext,
  { logs, program }: Pick<TestSuite, "logs" | "program">,
  layers: readonly string[],
  output: string,
  startPattern = CRASH_START_PATTERN,
): Promise<Crash | null> {
  const runCommand: RunCommand = async (command, input = "") => {
    const env = { LOGS: logs ?? "", PATTERN: startPattern };
    return (await sandbox.run({ command, env, input: Buffer.from(input), layers, signal, timeoutSeconds: 120 })).stdout;
  };
  const lines =
    (logs ? extractCrashLines(await runCommand(SEARCH_CRASH_LOGS_SCRIPT), startPattern) : null) ??
    extractCrashLines(output, startPattern);
  if (!lines) return null;
  return {
    report: await symbolizeFrames(lines, program, runCommand),
    queries: logs ? extractCrashedQueries(await runCommand(SEARCH_CRASHED_QUERIES_SCRIPT)) : [],
  };
}
