import { AppError, isAppError } from "../../util/app-error";

/** The input is neither an mbox nor a single mail. */
export class NotMailError extends AppError {
  readonly isNotMail = true;

  constructor(reason: string) {
    super("bad-input", `This is not mail: ${reason}.`);
  }
}

// Checks a property instead of using instanceof, since Next.js may bundle the class once per route.
export function isNotMailError(error: unknown): error is NotMailError {
  return isAppError(error) && "isNotMail" in error;
}
