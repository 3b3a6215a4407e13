import { Role } from "../api/schemas/requests";
import { getDb } from "../db/client";
import type { User } from "../db/generated/client";
import { AppError } from "../util/app-error";
import { computeSha256 } from "../util/hash";
import { getAuth } from "./auth";
import type { Caller } from "./roles";

const ActiveRoleSchema = Role.exclude(["none"]);

export function toCaller({ id, name, email, role }: User): Caller {
  const { data: activeRole } = ActiveRoleSchema.safeParse(role);
  return activeRole ? { role: activeRole, id, name, email } : { role: "visitor" };
}

async function authenticateToken(token: string): Promise<Caller> {
  const tokenRow = await getDb().token.findUnique({ where: { hash: computeSha256(token) }, include: { user: true } });
  if (!tokenRow) throw new AppError("unauthenticated", "Invalid or revoked token. Check PATCHBENCH_TOKEN.");
  return tokenRow.user ? toCaller(tokenRow.user) : { role: "runner", name: tokenRow.name };
}

/** Accepts a bearer token, or a token as the Basic password of any user name, which is how git sends it. */
function parseAuthorizationToken(authorization: string): string | undefined {
  const [, scheme, credentials = ""] = /^(Bearer|Basic) (.+)$/i.exec(authorization) ?? [];
  if (scheme?.toLowerCase() !== "basic") return credentials;
  // A password without the token prefix is meant for a reverse proxy.
  return /:(pb_.+)/.exec(Buffer.from(credentials, "base64").toString())?.[1];
}

/** Identifies the caller by the token or, if there is none, by the session cookie. */
export async function authenticateRequest(headers: Headers): Promise<Caller> {
  const token = parseAuthorizationToken(headers.get("authorization") ?? "");
  if (token) return authenticateToken(token);
  const session = headers.has("cookie") ? await (await getAuth()).api.getSession({ headers }) : null;
  const user = session && (await getDb().user.findUnique({ where: { id: session.user.id } }));
  return user ? toCaller(user) : { role: "visitor" };
}
