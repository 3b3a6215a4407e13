import { randomBytes } from "node:crypto";
import type { TokenView } from "../api/schemas/accounts";
import { getDb, type Transaction } from "../db/client";
import { AppError } from "../util/app-error";
import { computeSha256 } from "../util/hash";

/** Names the token that the CLI uses for its local server. Stored in `Token.name`, so a change needs a migration. */
export const DATA_DIRECTORY_TOKEN_NAME = "data folder";

export function generateToken(): string {
  return `pb_${randomBytes(32).toString("base64url")}`;
}

/** Stores only the hash of `token`. A null `userId` makes it a runner token. */
export async function storeTokenHash(token: string, name: string, userId: string | null): Promise<void> {
  await getDb().token.createMany({ data: { hash: computeSha256(token), name, userId }, skipDuplicates: true });
}

/** A null `userId` creates a runner token. */
export async function createToken(name: string, userId: string | null): Promise<string> {
  if (await getDb().token.count({ where: { name, userId } }))
    throw new AppError("conflict", `A token named "${name}" already exists. Choose another name, or revoke it first.`);
  const token = generateToken();
  await storeTokenHash(token, name, userId);
  return token;
}

export async function revokeToken(name: string, userId: string | null): Promise<void> {
  const { count } = await getDb().token.deleteMany({
    where: { name: { equals: name, not: DATA_DIRECTORY_TOKEN_NAME }, userId },
  });
  if (count === 0) throw new AppError("not-found", `${userId ? "Token" : "Runner"} "${name}" not found.`);
}

export async function loadRunnerNames(tx: Transaction = getDb()): Promise<string[]> {
  const tokens = await tx.token.findMany({ where: { userId: null }, select: { name: true }, orderBy: { name: "asc" } });
  return [...new Set(tokens.map(({ name }) => name))];
}

export async function loadTokenViews(userId: string): Promise<TokenView[]> {
  const where = { userId, name: { not: DATA_DIRECTORY_TOKEN_NAME } };
  const tokens = await getDb().token.findMany({ where, orderBy: { createdAt: "asc" } });
  return tokens.map(({ name, createdAt }) => ({ name, createdAt: createdAt.toISOString() }));
}
