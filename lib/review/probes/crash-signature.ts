const SIGNATURE_FRAME_COUNT = 3;
// Matches the frame formats of the runner, the sanitizers and Valgrind.
const STACK_FRAME_PATTERN = /^\s*(at|by|#\d+) /;
// Addresses and process ids differ between runs, and line numbers between versions.
const VOLATILE_NUMBER_PATTERN = /0x[0-9a-f]+|(?<!signal |\w)\d+/gi;

/** Returns the cause and the innermost frames, which are equal for two reports of the same crash. Null if no crash. */
export function getCrashSignature(report: string | null | undefined): string | null {
  if (!report) return null;
  const [cause = "", ...lines] = report.split("\n");
  const frames = lines.filter((line) => STACK_FRAME_PATTERN.test(line)).slice(0, SIGNATURE_FRAME_COUNT);
  return [cause, ...frames].join("\n").replace(VOLATILE_NUMBER_PATTERN, "");
}
