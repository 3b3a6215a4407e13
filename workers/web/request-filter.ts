// Filters every request before Next.js handles it. Next.js middleware would buffer each upload in memory.
import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { CLIENT_ADDRESS_HEADER, REQUEST_PATH_HEADER } from "@/lib/api/internal-headers";
import { OPERATIONS } from "@/lib/api/operations/all";
import { isDevelopmentMode } from "@/lib/config/environment";
import { type AppErrorCode, HTTP_STATUS_BY_ERROR_CODE } from "@/lib/util/app-error";

const API_PATH_PREFIX = "/api/v1";
/** Host names that another site cannot point at this machine by DNS rebinding. */
const LOCALHOST_OR_IP_HOST_PATTERN = /^(localhost|[\d.]+|\[[\da-f:.]+\])(:\d+)?$/;
const LOOPBACK_ADDRESS_PATTERN = /^(::ffff:)?127\.|^::1$/;

const API_ROUTES = Object.keys(OPERATIONS).map((key) => {
  const [method = "", path = ""] = key.split(" ");
  return {
    method,
    pattern: new RegExp(`^${API_PATH_PREFIX}${path.replace(".", "\\.").replace(/\{\w+\}/g, "[^/]+")}$`),
  };
});

const SECURITY_HEADERS = {
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
};
const API_CONTENT_SECURITY_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox";

function createPageContentSecurityPolicy(): string {
  // Hot reload evaluates code and injects styles.
  if (isDevelopmentMode()) return "frame-ancestors 'none'";
  const scriptDirective = `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'`;
  // Style attributes hold computed sizes, as in a flame graph.
  const otherDirectives =
    "style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self'; connect-src 'self'; form-action 'self'";
  return `default-src 'none'; ${scriptDirective}; ${otherDirectives}; base-uri 'none'; frame-ancestors 'none'`;
}

/** Trusts X-Forwarded-For only from a proxy on this machine, and only the last entry, which that proxy appended. */
function getClientAddress({ socket, headers }: IncomingMessage, origin: URL): string {
  const peerAddress = socket.remoteAddress ?? "";
  const isProxied =
    LOOPBACK_ADDRESS_PATTERN.test(peerAddress) &&
    headers.host === origin.host &&
    origin.port !== String(socket.localPort);
  return (
    (isProxied &&
      String(headers["x-forwarded-for"] ?? "")
        .split(",")
        .at(-1)
        ?.trim()) ||
    peerAddress
  );
}

function isDecodablePath(path: string): boolean {
  try {
    return decodeURIComponent(path) !== "";
  } catch {
    return false;
  }
}

/** Returns false if it has rejected the request and sent the response. */
export function filterRequest(request: IncomingMessage, response: ServerResponse, origin: URL): boolean {
  const { headers, method = "", url = "" } = request;
  const [path = ""] = url.split("?", 1);
  const policy = path.startsWith("/api/") ? API_CONTENT_SECURITY_POLICY : createPageContentSecurityPolicy();
  response.setHeaders(new Map(Object.entries({ ...SECURITY_HEADERS, "content-security-policy": policy })));
  const sendError = (code: AppErrorCode, message: string): false => {
    response
      .writeHead(HTTP_STATUS_BY_ERROR_CODE[code], { "content-type": "application/json" })
      .end(JSON.stringify({ error: { code, message } }));
    return false;
  };

  const host = headers.host?.toLowerCase() ?? "";
  if (host !== origin.host && !LOCALHOST_OR_IP_HOST_PATTERN.test(host))
    return sendError(
      "forbidden",
      `Host "${host}" is not allowed. Set PATCHBENCH_ORIGIN to the URL at which users reach the server.`,
    );
  if (!path.startsWith("/") || !isDecodablePath(path))
    return sendError("bad-input", "The path is not percent-encoded UTF-8.");
  if (path === API_PATH_PREFIX || path.startsWith(`${API_PATH_PREFIX}/`)) {
    const allowedMethods = API_ROUTES.filter(({ pattern }) => pattern.test(path)).map((route) => route.method);
    if (allowedMethods.length === 0)
      return sendError(
        "not-found",
        `API path "${path}" not found. ${API_PATH_PREFIX}/openapi.json lists the available paths.`,
      );
    if (!allowedMethods.includes(method === "HEAD" ? "GET" : method)) {
      response.setHeader("allow", allowedMethods.join(", "));
      return sendError(
        "wrong-method",
        `Method ${method} is not allowed for ${path}. Use ${allowedMethods.join(" or ")}.`,
      );
    }
  }
  // Next.js reads the nonce for its scripts from this request header.
  headers["content-security-policy"] = policy;
  headers[CLIENT_ADDRESS_HEADER] = getClientAddress(request, origin);
  headers[REQUEST_PATH_HEADER] = url.replace(/[?&]_rsc(=[^&]*)?$/, "");
  return true;
}
