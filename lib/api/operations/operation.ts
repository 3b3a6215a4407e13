import type { z } from "zod";

export const ACCESS_LEVEL_DESCRIPTIONS = {
  anyone: "Requires no authentication.",
  reader: "Requires the reader, reviewer or admin role, unless the project is public.",
  account: "Requires an account.",
  reviewer: "Requires the reviewer or admin role.",
  admin: "Requires the admin role.",
  runner: "Requires a runner token.",
  git: "Requires the reader, reviewer or admin role, or a runner token.",
} as const;

export interface Operation {
  /** The access level that a caller needs. */
  access: keyof typeof ACCESS_LEVEL_DESCRIPTIONS;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** The media type of a non-JSON request body. */
  requestMediaType?: string;
  /** The schema of the JSON response. If neither this nor `responseMediaType` is set, the response is `{}`. */
  response?: z.ZodType;
  /** The media type of a non-JSON response. */
  responseMediaType?: string;
}

/** Keyed by method and path, such as "GET /series". */
export type OperationTable = Record<string, Operation>;
