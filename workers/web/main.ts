// The web server process: Next.js behind the request filter. Usage: web.js HOST PORT
import { createServer, type ServerResponse } from "node:http";
import { format } from "node:util";
import { requireEnvironmentVariable } from "@/lib/config/environment";
import { LIMITS } from "@/lib/config/limits";
import { logError } from "@/lib/db/error-log";
import { logger } from "@/lib/util/logger";
import { createNextRequestHandler } from "./next-adapter";
import { filterRequest } from "./request-filter";

/** Exceeds nginx's timeout for idle connections. */
const KEEP_ALIVE_TIMEOUT_MS = 65_000;
const SHUTDOWN_GRACE_PERIOD_MS = 5000;

const [hostname = "", port = ""] = process.argv.slice(2);
const origin = new URL(requireEnvironmentVariable("PATCHBENCH_ORIGIN"));

// The IPC channel carries no messages. It closes when `serve` is killed.
process.on("disconnect", () => process.exit(1));
process.on("unhandledRejection", (error) => logError("page", error));
// Next.js logs through the console.
console.error = (...args) => logError("page", args.find((arg) => arg instanceof Error) ?? format(...args));
console.warn = (...args) => logger.warn(format(...args));

const handleNextRequest = await createNextRequestHandler(hostname, Number(port));

const longLivedResponses = new Set<ServerResponse>();
// The default `requestTimeout` would abort an import whose upload takes over five minutes.
const server = createServer(
  {
    requestTimeout: 0,
    maxHeaderSize: LIMITS.headerBytes,
    headersTimeout: 2 * KEEP_ALIVE_TIMEOUT_MS,
    keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS,
  },
  (request, response) => {
    const startTime = performance.now();
    // The query string is not logged, since it may contain a secret.
    const path = request.url?.split("?", 1)[0];
    if (logger.isLevelEnabled("debug"))
      response.on("close", () =>
        logger.debug(
          { status: response.statusCode, ms: Math.round(performance.now() - startTime) },
          `${request.method} ${path}`,
        ),
      );
    // Event streams and long polls. Their clients reconnect, so shutdown need not wait for them.
    if (/\/(events|progress|leases)$/.test(path ?? ""))
      longLivedResponses.add(response.on("close", () => longLivedResponses.delete(response)));
    if (filterRequest(request, response, origin)) void handleNextRequest(request, response);
  },
).listen(Number(port), hostname);

process.on("SIGTERM", () => {
  server.close(() => process.exit(0));
  for (const response of longLivedResponses) response.destroy();
  setInterval(() => server.closeIdleConnections(), 50);
  setTimeout(() => process.exit(0), SHUTDOWN_GRACE_PERIOD_MS);
});
