// Single-use sign-in links. An account has one row, so a new link replaces the previous one.
import { randomBytes } from "node:crypto";
import { getPageHref } from "../api/page-urls";
import { requireEnvironmentVariable } from "../config/environment";
import { DAY_MS } from "../config/limits";
import { getDb } from "../db/client";
import type { Prisma, User } from "../db/generated/client";
import { computeSha256 } from "../util/hash";

const getLinkId = (userId: string): string => `sign-in-link:${userId}`;

function buildValidTokenFilter(token: string): Prisma.VerificationWhereInput {
  return { identifier: computeSha256(token), expiresAt: { gt: new Date() } };
}

/** The link opens a page with a button. Fetching it, as a chat preview does, has no effect. */
export async function createSignInLink(userId: string): Promise<string> {
  const [id, token] = [getLinkId(userId), randomBytes(32).toString("base64url")];
  const data = { identifier: computeSha256(token), value: userId, expiresAt: new Date(Date.now() + DAY_MS) };
  await getDb().verification.upsert({ where: { id }, create: { id, ...data }, update: data });
  return requireEnvironmentVariable("PATCHBENCH_ORIGIN") + getPageHref("/sign-in/link", { token });
}

/** Returns null if `token` is unknown, used, replaced or expired. */
export async function loadSignInLinkUser(token: string): Promise<User | null> {
  const link = await getDb().verification.findFirst({ where: buildValidTokenFilter(token) });
  return link && getDb().user.findUnique({ where: { id: link.value } });
}

/** Of concurrent calls with one token, only one returns the user. */
export async function consumeSignInLink(token: string): Promise<User | null> {
  const user = await loadSignInLinkUser(token);
  const { count } = await getDb().verification.deleteMany({ where: buildValidTokenFilter(token) });
  return count > 0 ? user : null;
}

export async function revokeSignInLink(userId: string): Promise<void> {
  await getDb().verification.deleteMany({ where: { id: getLinkId(userId) } });
}
