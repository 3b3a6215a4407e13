import { type Auth, type BetterAuthOptions, betterAuth } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { APIError, createAuthMiddleware } from "better-auth/api";
import { CLIENT_ADDRESS_HEADER } from "../api/internal-headers";
import { UserNameSchema } from "../api/schemas/requests";
import { requireEnvironmentVariable } from "../config/environment";
import { LIMITS } from "../config/limits";
import { getDb } from "../db/client";
import { loadOrCreateSetting, upsertSetting } from "../db/settings";
import { logger } from "../util/logger";
import { createSingleton } from "../util/singleton";
import { formatCount } from "../util/text";
import { recordPasswordAttempt, resetPasswordAttempts } from "./password-attempts";
import { ensureSessionSecret } from "./session-secret";
import { SIGN_IN_LINK_PLUGIN } from "./sign-in-link-plugin";
import { revokeSignInLink } from "./sign-in-links";
import { invalidateSummariesBySender } from "./users";

const PASSWORD_ENDPOINT_PATHS = ["/sign-in/email", "/sign-up/email"];

export async function isSignUpOpen(): Promise<boolean> {
  return (await loadOrCreateSetting("sign-up", "closed")) === "open";
}

export function setSignUpOpen(isOpen: boolean): Promise<void> {
  return upsertSetting("sign-up", isOpen ? "open" : "closed");
}

async function validateSignUp(body: { name?: unknown } | undefined): Promise<object> {
  if (!(await isSignUpOpen()))
    throw new APIError("FORBIDDEN", {
      code: "SIGN_UP_DISABLED",
      message: "Sign-up is closed. Ask an admin for a link.",
    });
  const { data: name } = UserNameSchema.safeParse(body?.name);
  if (!name) throw new APIError("BAD_REQUEST", { message: "Enter a name of up to 100 characters." });
  return { context: { body: { ...body, name, image: undefined } } };
}

async function checkPasswordAttemptLimit(email: string): Promise<void> {
  const retrySeconds = await recordPasswordAttempt(email);
  if (retrySeconds === 0) return;
  const remedy = `Try again in ${formatCount(Math.ceil(retrySeconds / 60), "minute")}, or ask an admin for a link.`;
  const message = `Too many wrong passwords for this account. ${remedy}`;
  throw new APIError("TOO_MANY_REQUESTS", { message }, { "retry-after": String(retrySeconds) });
}

const beforeRequestHook = createAuthMiddleware(async ({ path, body }) => {
  if (path === "/sign-up/email") return validateSignUp(body);
  if (path === "/sign-in/email" && typeof body?.email === "string") await checkPasswordAttemptLimit(body.email);
});

const afterRequestHook = createAuthMiddleware(async ({ path, context: { newSession } }) => {
  if (newSession && path.startsWith("/sign-")) await resetPasswordAttempts(newSession.user.email);
});

async function createAuth(): Promise<Auth> {
  const origin = requireEnvironmentVariable("PATCHBENCH_ORIGIN");
  return betterAuth<BetterAuthOptions>({
    baseURL: origin,
    // Trusts the request's own host, as when it arrives through a tunnel. The web server has validated that host.
    trustedOrigins: (request) => (request ? [`http://${request.headers.get("host")}`] : []),
    // Stored in the database, so that a limit applies across processes and restarts.
    rateLimit: {
      enabled: true,
      storage: "database",
      customRules: {
        ...Object.fromEntries(
          PASSWORD_ENDPOINT_PATHS.map((path) => [path, { window: 60, max: LIMITS.signInsPerMinute }]),
        ),
        "/sign-in/link": { window: 60, max: 30 },
      },
    },
    secret: await ensureSessionSecret(),
    database: prismaAdapter(getDb(), { provider: "postgresql" }),
    emailAndPassword: { enabled: true, minPasswordLength: LIMITS.passwordChars },
    hooks: { before: beforeRequestHook, after: afterRequestHook },
    databaseHooks: { user: { create: { after: ({ email }) => invalidateSummariesBySender([email]) } } },
    plugins: [SIGN_IN_LINK_PLUGIN],
    advanced: {
      cookiePrefix: "patchbench",
      ipAddress: { ipAddressHeaders: [CLIENT_ADDRESS_HEADER] },
      // By default, a TEST variable in the environment turns the check off.
      disableOriginCheck: false,
    },
    telemetry: { enabled: false },
    logger: { level: "error", log: (_, message) => logger.warn({ part: "sign-in" }, message) },
  });
}

export const getAuth: () => Promise<Auth> = createSingleton("auth", createAuth);

export async function hasPassword(userId: string): Promise<boolean> {
  return (await getDb().account.count({ where: { userId, providerId: "credential" } })) > 0;
}

/** Also revokes the user's unused sign-in link, and deletes every session except the one in `headers`. */
export async function setPassword(userId: string, password: string, headers: Headers): Promise<void> {
  const { api, $context } = await getAuth();
  const [context, currentSession] = await Promise.all([$context, api.getSession({ headers })]);
  const passwordHash = await context.password.hash(password);
  if (await hasPassword(userId)) {
    await context.internalAdapter.updatePassword(userId, passwordHash);
  } else {
    await context.internalAdapter.linkAccount({
      userId,
      providerId: "credential",
      accountId: userId,
      password: passwordHash,
    });
  }
  await revokeSignInLink(userId);
  await getDb().session.deleteMany({ where: { userId, id: { not: currentSession?.session.id ?? "" } } });
}
