import type { IncomingMessage } from "node:http";
import type { Readable, Writable } from "node:stream";
import type { z } from "zod";
import { AppError, type AppErrorCode, getErrorMessage } from "../util/app-error";
import type { OperationKey, Operations } from "./operations/all";
import { type ApiPathOptions, buildApiPath, type OptionsArgument } from "./paths";

export interface ApiConnection {
  url: string;
  token: string | undefined;
}

interface TransportOptions {
  body?: unknown;
  upload?: Readable;
  signal?: AbortSignal;
  /** Returns the response body as a Buffer instead of parsing it. */
  isBinaryResponse?: boolean;
  /** Streams the response body here instead of parsing it. The result is then an empty Buffer. */
  outputStream?: Writable;
}

export type ApiRequestBody<Key extends OperationKey> = Operations[Key] extends { body: infer Schema }
  ? z.input<Schema>
  : never;

export type ApiCallOptions<Key extends OperationKey> = ApiPathOptions<Key> &
  Pick<TransportOptions, "signal"> &
  // The server parses a missing body as `{}`, so an operation without a body schema accepts both.
  (Operations[Key] extends { body: unknown } ? { body: ApiRequestBody<Key> } : { body?: Record<string, never> }) &
  (Operations[Key] extends { requestMediaType: string } ? { upload: Readable } : unknown) &
  (Operations[Key] extends { responseMediaType: string }
    ? { isBinaryResponse: true } | { outputStream: Writable }
    : unknown);

/** The server sends `{}` if a handler returns undefined. */
type JsonResponse<Output> = undefined extends Output ? Partial<NonNullable<Output>> : Output;

export type ApiResponse<Key extends OperationKey> = Operations[Key] extends { responseMediaType: string }
  ? Buffer
  : Operations[Key] extends { response: infer Schema }
    ? JsonResponse<z.output<Schema>>
    : Record<never, never>;

// Uses node:http, since fetch is slow to load and times out after five minutes without a response.
async function sendHttpRequest(
  server: ApiConnection,
  method: string | undefined,
  path: string,
  options: TransportOptions,
): Promise<IncomingMessage> {
  const url = server.url + path;
  // An `import` of node:http would load fetch too.
  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  const headers = {
    "content-type": options.upload ? "application/octet-stream" : "application/json",
    ...(server.token && { authorization: `Bearer ${server.token}` }),
  };
  return new Promise((resolve, reject) => {
    const clientRequest = request(url, { method, headers, signal: options.signal }, resolve).on("error", reject);
    if (options.upload) options.upload.on("error", (error) => clientRequest.destroy(error)).pipe(clientRequest);
    else clientRequest.end(JSON.stringify(options.body));
  });
}

// node:stream/consumers would load Blob and web streams, which takes a tenth of a CLI command's run time.
async function readResponseBody(response: IncomingMessage): Promise<Buffer> {
  return Buffer.concat(await response.toArray());
}

function tryParseJson(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

/** Calls the REST API. Throws an AppError if the request fails, or the abort reason if `signal` is aborted. */
export function fetchFromApi<Key extends OperationKey>(
  server: ApiConnection,
  key: Key,
  ...args: OptionsArgument<ApiCallOptions<Key>>
): Promise<ApiResponse<Key>>;
export async function fetchFromApi(
  server: ApiConnection,
  key: OperationKey,
  options: TransportOptions = {},
): Promise<unknown> {
  const [method] = key.split(" ");
  const path = buildApiPath(key, options as ApiPathOptions<OperationKey>);
  let response: IncomingMessage;
  let body: Buffer;
  try {
    response = await sendHttpRequest(server, method, path, options);
    if (options.outputStream && response.statusCode === 200) {
      await process.getBuiltinModule("node:stream/promises").pipeline(response, options.outputStream);
      return Buffer.alloc(0);
    }
    body = await readResponseBody(response);
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new AppError(
      "unreachable",
      `No response from ${server.url} (${getErrorMessage(error)}). Is the server running?`,
    );
  }
  if (options.isBinaryResponse && response.statusCode === 200) return body;
  const payload = response.headers["content-type"]?.includes("json") ? tryParseJson(body) : undefined;
  if (payload === undefined) {
    throw new AppError(
      "unreachable",
      `${server.url} returned HTTP ${response.statusCode} without valid JSON. Is it a Patchbench server?`,
    );
  }
  if ((response.statusCode ?? 500) < 300) return payload;
  const { error } = payload as { error?: { code?: AppErrorCode; message?: string } };
  throw new AppError(error?.code ?? "failed", error?.message ?? `${server.url} returned HTTP ${response.statusCode}.`);
}
