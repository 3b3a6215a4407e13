import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import { requireEnvironmentVariable } from "../config/environment";
import { getDb } from "../db/client";
import type { User } from "../db/generated/client";
import { AppError } from "../util/app-error";
import { decryptSigningSecret, encryptSecret } from "../util/secret-encryption";
import { toCaller } from "./authenticate-request";
import { type Caller, isAuthenticatedUser } from "./roles";

type FeedQuery = Record<string, string | undefined>;

function buildFeedUrl(feed: string, query: FeedQuery): URL {
  const url = new URL(`${requireEnvironmentVariable("PATCHBENCH_ORIGIN")}/api/v1/feeds/${feed}`);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  url.searchParams.sort();
  return url;
}

async function ensureFeedSecret({ id, feedSecret }: User): Promise<string> {
  if (feedSecret !== null) return feedSecret;
  await getDb().user.updateMany({ where: { id, feedSecret: null }, data: { feedSecret: encryptSecret(randomUUID()) } });
  return ensureFeedSecret(await getDb().user.findUniqueOrThrow({ where: { id } }));
}

async function signFeedKey(user: User, feed: string, query: FeedQuery): Promise<string> {
  return `${user.id}.${createHmac("sha256", decryptSigningSecret(await ensureFeedSecret(user)))
    .update(feed + buildFeedUrl(feed, query).search)
    .digest("base64url")}`;
}

/** A feed reader cannot sign in, so the URL contains a key, which grants access to this feed and query only. */
export async function createSignedFeedUrl(
  caller: Caller,
  feed: "series" | "inbox",
  query: FeedQuery = {},
): Promise<string> {
  const user = isAuthenticatedUser(caller) && (await getDb().user.findUniqueOrThrow({ where: { id: caller.id } }));
  return buildFeedUrl(feed, { ...query, key: user ? await signFeedKey(user, feed, query) : undefined }).href;
}

export async function authenticateFeedRequest(
  caller: Caller,
  feed: "series" | "inbox",
  { key, ...query }: FeedQuery,
): Promise<Caller> {
  if (!key) return caller;
  const user = await getDb().user.findUnique({ where: { id: key.split(".")[0] } });
  const [actualKey, expectedKey] = [Buffer.from(key), Buffer.from(user ? await signFeedKey(user, feed, query) : "")];
  if (user && actualKey.length === expectedKey.length && timingSafeEqual(actualKey, expectedKey)) return toCaller(user);
  throw new AppError("unauthenticated", "Invalid key for this feed. Copy the feed URL from the page again.");
}

export async function revokeFeedKeys(id: string): Promise<void> {
  await getDb().user.update({ where: { id }, data: { feedSecret: null } });
}
