import pino, { type Logger } from "pino";
import { stripControlCharacters } from "./sanitize";

const SECRET_PATTERN = /pb_[\w-]{20,}|(?<=\/\/)[^\s/"]+(?=@)|(?<=(?:password|token|key)=)[^\s&"\\]+/gi;

export function redactSecrets(text: string): string {
  return text.replace(SECRET_PATTERN, "[hidden]");
}

function writeLogLine(line: string): void {
  const { msg, stack = [] } = process.stderr.isTTY ? JSON.parse(line) : { msg: null };
  process.stderr.write(
    redactSecrets(msg === null ? line : `${stripControlCharacters([msg, ...stack].join("\n    "))}\n`),
  );
}

/** Writes one JSON line per event to standard error. On a terminal, writes only the message and the stack. */
export const logger: Logger = pino(
  {
    level: process.env.PATCHBENCH_LOG_LEVEL || "info",
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  { write: writeLogLine },
);
