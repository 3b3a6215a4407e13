import { AppError } from "../util/app-error";

export interface AuthenticatedUser {
  role: "admin" | "reviewer" | "reader" | "guest";
  id: string;
  name: string;
  email: string;
}

export interface AuthenticatedRunner {
  role: "runner";
  name: string;
}

export type Caller = AuthenticatedUser | AuthenticatedRunner | { role: "visitor" };

export function isAuthenticatedUser(caller: Caller): caller is AuthenticatedUser {
  return "id" in caller;
}

export function canReview({ role }: Caller): boolean {
  return role === "admin" || role === "reviewer";
}

export function canReadPrivateProjects(caller: Caller): boolean {
  return caller.role === "reader" || canReview(caller);
}

function createAccessDeniedError(caller: Caller, allowedCallers: string): AppError {
  return caller.role === "visitor"
    ? new AppError("unauthenticated", "Sign in, or set PATCHBENCH_TOKEN to a token.")
    : new AppError("forbidden", `Only ${allowedCallers} may do this.`);
}

export function requireUser(caller: Caller): AuthenticatedUser {
  if (!isAuthenticatedUser(caller)) throw createAccessDeniedError(caller, "a signed-in user");
  return caller;
}

export function requireReader(caller: Caller): AuthenticatedUser {
  if (!canReadPrivateProjects(caller)) throw createAccessDeniedError(caller, "a reader, a reviewer or an admin");
  return requireUser(caller);
}

export function requireReviewer(caller: Caller): AuthenticatedUser {
  if (!canReview(caller)) throw createAccessDeniedError(caller, "a reviewer or an admin");
  return requireUser(caller);
}

export function requireAdmin(caller: Caller): AuthenticatedUser {
  if (caller.role !== "admin") throw createAccessDeniedError(caller, "an admin");
  return caller;
}

export function requireRunner(caller: Caller): AuthenticatedRunner {
  if (caller.role !== "runner")
    throw createAccessDeniedError(caller, "a runner, with a token from `patchbench worker token`,");
  return caller;
}

/** Returns a Prisma filter for the projects that `caller` may read. */
export function getReadableProjectFilter(caller: Caller): { isPublic?: true } {
  return canReadPrivateProjects(caller) ? {} : { isPublic: true };
}

/** A caller who may read only public projects gets the same error for a private resource as for a missing one. */
export function createNotFoundOrDeniedError(caller: Caller, message: string): AppError {
  if (caller.role === "guest")
    return new AppError("forbidden", "This resource is private or does not exist. Ask an admin for the reader role.");
  return canReadPrivateProjects(caller)
    ? new AppError("not-found", message)
    : createAccessDeniedError(caller, "a signed-in user");
}
