import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getDataDirectory } from "@/bin/directories";
import { type ApiCallOptions, type ApiConnection, type ApiResponse, fetchFromApi } from "@/lib/api/client";
import type { OperationKey } from "@/lib/api/operations/all";
import type { ApiPathOptions, OptionsArgument } from "@/lib/api/paths";
import type { Page } from "@/lib/api/schemas/dashboard";
import { LIMITS } from "@/lib/config/limits";
import { AppError } from "@/lib/util/app-error";

/** The contents of server.json in the data directory. `url` is null while the server is stopped. */
interface ServerState {
  url: string | null;
  token: string;
}

const getServerStatePath = (): string => join(getDataDirectory(), "server.json");

export function readServerState(): ServerState | null {
  return existsSync(getServerStatePath()) ? JSON.parse(readFileSync(getServerStatePath(), "utf8")) : null;
}

export function writeServerState(state: ServerState): void {
  const temporaryPath = `${getServerStatePath()}.${process.pid}`;
  writeFileSync(temporaryPath, JSON.stringify(state), { mode: 0o600, flush: true });
  renameSync(temporaryPath, getServerStatePath());
}

export function createConnection(url: string): ApiConnection {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new AppError("bad-input", `${url} is not the URL of a server. Use a URL such as http://127.0.0.1:3000.`);
  }
  return { url: url.replace(/\/+$/, ""), token: process.env.PATCHBENCH_TOKEN?.trim() };
}

export function resolveConnection(): ApiConnection {
  // Never send the data directory's token to a server that the environment names.
  if (process.env.PATCHBENCH_URL) return createConnection(process.env.PATCHBENCH_URL);
  const serverState = readServerState();
  if (serverState?.url) return { url: serverState.url, token: process.env.PATCHBENCH_TOKEN || serverState.token };
  throw new AppError(
    "unreachable",
    `No server is running on ${getDataDirectory()}. Start one with \`patchbench serve\`, or set PATCHBENCH_URL.`,
  );
}

export function requestApi<Key extends OperationKey>(
  key: Key,
  ...args: OptionsArgument<ApiCallOptions<Key>>
): Promise<ApiResponse<Key>> {
  return fetchFromApi(resolveConnection(), key, ...args);
}

type PaginatedKey = { [Key in OperationKey]: ApiResponse<Key> extends Page<unknown> ? Key : never }[OperationKey];

/** Fetches every page of a list. */
export function fetchAllPages<Key extends PaginatedKey>(
  key: Key,
  options: ApiPathOptions<Key>,
): Promise<ApiResponse<Key> extends Page<infer Item> ? Item[] : never>;
export async function fetchAllPages(key: PaginatedKey, options: { query?: object }): Promise<unknown[]> {
  const items: unknown[] = [];
  for (let after: string | null = ""; after !== null; ) {
    const query: object = { ...options.query, limit: LIMITS.pageItems, after };
    const page = await requestApi(key, { ...options, query } as ApiCallOptions<typeof key>);
    items.push(...page.items);
    after = page.next;
  }
  return items;
}
