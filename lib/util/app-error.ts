export const HTTP_STATUS_BY_ERROR_CODE = {
  "bad-input": 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  "wrong-method": 405,
  conflict: 409,
  "too-large": 413,
  failed: 500,
  unreachable: 503,
} as const;

export type AppErrorCode = keyof typeof HTTP_STATUS_BY_ERROR_CODE;

/** An error whose message is written for the user: it names the cause and the remedy. */
export class AppError extends Error {
  override readonly name = "AppError";
  readonly code: AppErrorCode;

  constructor(code: AppErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

// Compares the name, since Next.js may bundle the class once per route, which breaks `instanceof`.
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === "AppError";
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
