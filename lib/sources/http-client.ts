import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { DAY_MS, formatMib, LIMITS } from "../config/limits";
import type { Project } from "../db/generated/client";
import { withSessionLock } from "../db/session-lock";
import { loadOrCreateSetting, upsertSetting } from "../db/settings";
import type { ByteStream } from "../mail/parse-upload";
import { AppError, getErrorMessage } from "../util/app-error";
import { readStreamWithLimit } from "../util/streams";

export type ProjectHosts = Pick<Project, "archive" | "commitfest" | "hackorum">;

export interface DownloadRequest {
  url: string;
  method?: "POST";
  /** Sent only to the host of `url`. */
  authorization?: string;
}

const USER_AGENT = "Patchbench (follows patch threads for review)";
const MAX_REQUESTS_PER_DOWNLOAD = 6;
/** A longer Retry-After fails the download instead of sleeping. */
const MAX_RETRY_SLEEP_MS = 10_000;
const DEFAULT_RETRY_AFTER_MS = 60_000;
const MAX_RETRY_AFTER_MS = DAY_MS;

const getIdleTimeoutSeconds = (): number => Number(process.env.PATCHBENCH_FETCH_TIMEOUT) || LIMITS.fetchSilenceSeconds;

function requireProjectHost({ archive, commitfest, hackorum }: ProjectHosts, url: URL, originalUrl: URL): void {
  const origins = [archive, commitfest, hackorum].flatMap((hostUrl) => (hostUrl ? [new URL(hostUrl).origin] : []));
  if (origins.some((origin) => [origin, origin.replace(/^http:/, "https:")].includes(url.origin))) return;
  const remedy = "If it has moved, set its new URL with `patchbench project set`.";
  throw new AppError(
    "unreachable",
    `The request to ${originalUrl.host} was directed to ${url.origin}, which is not a host of this project. ${remedy}`,
  );
}

/**
 * Aborts the request if `operation` exceeds the idle timeout. The time that the caller spends between reads is not
 * counted.
 */
async function awaitWithIdleTimeout<T>(
  url: URL,
  controller: AbortController,
  operation: Promise<T>,
  errorPrefix: string,
): Promise<T> {
  const timer = setTimeout(() => controller.abort(), getIdleTimeoutSeconds() * 1000);
  try {
    return await operation;
  } catch (error) {
    const cause = controller.signal.aborted
      ? `timed out after ${getIdleTimeoutSeconds()} s without data`
      : getErrorMessage((error as Error).cause ?? error);
    throw new AppError("unreachable", `${errorPrefix} ${url.host} (${cause}). Try again later.`);
  } finally {
    clearTimeout(timer);
  }
}

async function* streamResponseBody(
  response: Response,
  url: URL,
  controller: AbortController,
): AsyncGenerator<Uint8Array> {
  for (const reader = response.body?.getReader(); reader; ) {
    const { done, value } = await awaitWithIdleTimeout(url, controller, reader.read(), "The download was cut off by");
    if (done) return;
    yield value;
  }
}

/** Names the stored setting with the time before which no process may send a request to `origin`. */
const getRetrySettingName = (origin: string): string => `quiet ${origin}`;

function computeRetryTimestamp(response: Response): number {
  const header = response.headers.get("retry-after") ?? "";
  const requestedTimestamp = /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
  return Math.min(requestedTimestamp || Date.now() + DEFAULT_RETRY_AFTER_MS, Date.now() + MAX_RETRY_AFTER_MS);
}

async function waitForRetryAfter({ origin, host }: URL): Promise<void> {
  const retryAt = new Date(Number(await loadOrCreateSetting(getRetrySettingName(origin), "0")));
  const delayMs = Number(retryAt) - Date.now();
  if (delayMs > MAX_RETRY_SLEEP_MS) {
    throw new AppError("unreachable", `${host} is busy. Try again after ${retryAt.toISOString()}.`);
  }
  if (delayMs > 0) await sleep(delayMs);
}

async function fetchWithRetries<T>(
  hosts: ProjectHosts,
  request: DownloadRequest,
  readBody: (body: ByteStream) => Promise<T>,
): Promise<T | null> {
  const originalUrl = new URL(request.url);
  let url = originalUrl;
  for (let requestCount = 0; requestCount < MAX_REQUESTS_PER_DOWNLOAD; requestCount++) {
    requireProjectHost(hosts, url, originalUrl);
    await waitForRetryAfter(url);
    const { method, authorization } = request;
    const headers = {
      "user-agent": USER_AGENT,
      ...(authorization && url.host === originalUrl.host && { authorization }),
    };
    const controller = new AbortController();
    try {
      const pendingResponse = fetch(url, {
        method,
        headers,
        redirect: "manual",
        cache: "no-store",
        signal: controller.signal,
      });
      const response = await awaitWithIdleTimeout(url, controller, pendingResponse, "No response from");
      const redirectUrl = URL.parse(response.headers.get("location") ?? "//", url);
      if (response.ok) return await readBody(streamResponseBody(response, url, controller));
      if (response.status === 404) return null;
      if (response.status === 429 || response.status === 503) {
        await upsertSetting(getRetrySettingName(url.origin), String(computeRetryTimestamp(response)));
      } else if (redirectUrl && response.status < 400) url = redirectUrl;
      else throw new AppError("unreachable", `${url.host} returned HTTP ${response.status} for ${url.pathname}.`);
    } finally {
      controller.abort();
    }
  }
  throw new AppError(
    "unreachable",
    `${originalUrl.host} redirected or refused ${MAX_REQUESTS_PER_DOWNLOAD} requests in a row. Try again later.`,
  );
}

/**
 * Fetches from a host of the project, one request per origin at a time across all processes. Returns null for a 404.
 */
export function fetchFromProjectHost<T>(
  hosts: ProjectHosts,
  request: DownloadRequest,
  readBody: (body: ByteStream) => Promise<T>,
): Promise<T | null> {
  const { origin } = new URL(request.url);
  return withSessionLock("host", crc32(origin) | 0, () => fetchWithRetries(hosts, request, readBody));
}

export async function fetchJsonFromProjectHost<T>(
  hosts: ProjectHosts,
  url: string,
  schema: { parse(value: unknown): T },
): Promise<T | null> {
  const { host, pathname } = new URL(url);
  return fetchFromProjectHost(hosts, { url }, async (body) => {
    const tooLargeError = new AppError(
      "unreachable",
      `The response from ${host} exceeds ${formatMib(LIMITS.reportBytes)}.`,
    );
    const text = (await readStreamWithLimit(body, LIMITS.reportBytes, tooLargeError)).toString();
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw new AppError(
        "unreachable",
        `${host} did not return the expected JSON for ${pathname}. Check its URL in the project's settings.`,
      );
    }
  });
}
