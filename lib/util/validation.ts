import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { AppError } from "./app-error";
import { findTomlKeyLine } from "./toml-key-line";

export const ValidationIssue = z.object({ line: z.int().nullable(), message: z.string() });
export type ValidationIssue = z.output<typeof ValidationIssue>;

const MAX_REPORTED_ISSUE_COUNT = 5;
const ZOD_PARSE_OPTIONS = {
  error: (issue: { input?: unknown }) => (issue.input === undefined ? "is missing" : undefined),
};

function formatZodIssue(issue: z.core.$ZodIssue): string {
  const message = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
  return issue.path.length > 0 ? `${issue.path.join(".")}: ${message}` : message;
}

function createValidationError(inputName: string, messages: readonly string[]): AppError {
  return new AppError(
    "bad-input",
    `Correct the ${inputName}: ${messages.slice(0, MAX_REPORTED_ISSUE_COUNT).join("; ")}`,
  );
}

export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  inputName: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value, ZOD_PARSE_OPTIONS);
  if (parsed.success) return parsed.data;
  throw createValidationError(inputName, parsed.error.issues.map(formatZodIssue));
}

export function tryParseToml<Schema extends z.ZodType>(
  schema: Schema,
  rawSource: string,
): { data?: z.output<Schema>; mistakes: ValidationIssue[] } {
  // Multi-line strings keep their line endings, and a carriage return breaks a shell command.
  const source = rawSource.replaceAll("\r\n", "\n");
  if (/\0|\\(u0000|U00000000|x00)/.test(source))
    return {
      mistakes: [{ line: null, message: "it contains a NUL character. Remove it, and save the file as UTF-8." }],
    };
  try {
    const { data, error } = schema.safeParse(parse(source), ZOD_PARSE_OPTIONS);
    const issues = (error?.issues ?? []).slice(0, MAX_REPORTED_ISSUE_COUNT).map((issue) => ({
      line: findTomlKeyLine(source, [
        ...issue.path,
        ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : []),
      ]),
      message: formatZodIssue(issue),
    }));
    return { data, mistakes: issues };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { mistakes: [{ line: error.line, message: error.message.split("\n", 1).join() }] };
  }
}

export function createTomlValidationError(inputName: string, issues: readonly ValidationIssue[]): AppError {
  return createValidationError(
    inputName,
    issues.map(({ line, message }) => (line ? `line ${line}, ${message}` : message)),
  );
}

export function parseToml<Schema extends z.ZodType>(
  schema: Schema,
  source: string,
  inputName: string,
): z.output<Schema> {
  const { data, mistakes } = tryParseToml(schema, source);
  if (data === undefined) throw createTomlValidationError(inputName, mistakes);
  return data;
}
