import { z } from "zod";
import { authenticateRequest } from "@/lib/accounts/authenticate-request";
import type { Caller } from "@/lib/accounts/roles";
import { OPERATIONS, type OperationKey, type Operations } from "@/lib/api/operations/all";
import type { Operation } from "@/lib/api/operations/operation";
import { formatMib, LIMITS } from "@/lib/config/limits";
import { logError } from "@/lib/db/error-log";
import { AppError, HTTP_STATUS_BY_ERROR_CODE, isAppError } from "@/lib/util/app-error";
import { sanitizeForPostgres } from "@/lib/util/sanitize";
import { readStreamWithLimit } from "@/lib/util/streams";
import { parseInput } from "@/lib/util/validation";

type OperationSchemaOutput<Name extends OperationKey, Field extends string> =
  Operations[Name] extends Record<Field, infer Schema> ? z.output<Schema> : never;
type RouteResult<Name extends OperationKey> =
  | Response
  // biome-ignore lint/suspicious/noConfusingVoidType: a route without a response schema returns nothing
  | ([OperationSchemaOutput<Name, "response">] extends [never] ? void : OperationSchemaOutput<Name, "response">);

export interface RequestContext<Name extends OperationKey> {
  request: Request;
  caller: Caller;
  /** Returns the path parameter `name`. */
  param(name: string): string;
  query(): OperationSchemaOutput<Name, "query">;
  body(maxBytes?: number): Promise<OperationSchemaOutput<Name, "body">>;
}

type RouteHandler = (
  request: Request,
  context: { params: Promise<Record<string, string | string[]>> },
) => Promise<Response>;

export function readRequestBody(request: Request, maxBytes: number): Promise<Buffer> {
  return readStreamWithLimit(
    request.body ?? [],
    maxBytes,
    new AppError("too-large", `The request is over ${formatMib(maxBytes)}.`),
  );
}

function parseJsonBody(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString() || "{}");
  } catch {
    throw new AppError("bad-input", "The request body is not valid JSON.");
  }
}

/**
 * CSRF check. A browser attaches its cookie or Basic credentials to a request from any site,
 * but another site can send neither this server's Origin nor a bearer token.
 */
function rejectCrossOriginRequest({ method, headers }: Request): void {
  const isFromBrowser = headers.has("cookie") || headers.has("origin");
  if (method === "GET" || method === "HEAD" || !isFromBrowser || /^Bearer /i.test(headers.get("authorization") ?? ""))
    return;
  if (URL.parse(headers.get("origin") ?? "")?.host !== headers.get("host")) {
    throw new AppError("forbidden", "Cross-origin request rejected: the Origin header must match the Host header.");
  }
}

export function createErrorResponse(routeName: string, error: unknown): Response {
  if (!isAppError(error)) logError("request", error, { route: routeName });
  const { code, message } = isAppError(error)
    ? error
    : new AppError("failed", "Internal server error. Check the server log for the cause.");
  return Response.json({ error: { code, message } }, { status: HTTP_STATUS_BY_ERROR_CODE[code] });
}

/** Wraps `handler` as a Next.js route. Its result is sent as JSON, and an AppError as the standard error body. */
export function route<Name extends OperationKey>(
  name: Name,
  handler: (context: RequestContext<Name>) => Promise<RouteResult<Name>>,
): RouteHandler {
  const { query = z.object({}), body = z.never() }: Operation = OPERATIONS[name];
  return async (request, context) => {
    try {
      rejectCrossOriginRequest(request);
      const params = await context.params;
      const result = await handler({
        request,
        caller: await authenticateRequest(request.headers),
        param: (name) => sanitizeForPostgres(String(params[name])),
        query: () => parseInput(query, Object.fromEntries(new URL(request.url).searchParams), "query") as never,
        body: async (maxBytes = LIMITS.requestBytes) =>
          parseInput(body, parseJsonBody(await readRequestBody(request, maxBytes)), "request") as never,
      });
      return result instanceof Response
        ? result
        : Response.json(result ?? {}, { headers: { "cache-control": "no-store" } });
    } catch (error) {
      return createErrorResponse(name, error);
    }
  };
}

/** Like `route`, but adds a Basic challenge to a 401 response, without which git does not prompt for a password. */
export function createGitRoute<Name extends OperationKey>(
  name: Name,
  handler: (context: RequestContext<Name>) => Promise<Response>,
): RouteHandler {
  return async (request, context) => {
    const response = await route(name, handler)(request, context);
    if (response.status === 401) response.headers.set("www-authenticate", 'Basic realm="Give a token as the password"');
    return response;
  };
}

/** Sends `content` as an attachment, so that no browser renders it as a page. */
export function createDownloadResponse(
  content: Uint8Array | ReadableStream,
  filename: string,
  contentType = "application/octet-stream",
): Response {
  const encodedFilename = encodeURIComponent(sanitizeForPostgres(filename)).replace(
    /['()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16)}`,
  );
  const headers = {
    "content-type": contentType,
    "cache-control": "no-store",
    "content-disposition": `attachment; filename*=UTF-8''${encodedFilename}`,
  };
  return new Response(content instanceof ReadableStream ? content : new Uint8Array(content), { headers });
}
