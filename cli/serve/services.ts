import { existsSync } from "node:fs";
import { join } from "node:path";
import { fetchFromApi } from "@/lib/api/client";
import { isDevelopmentMode, requireEnvironmentVariable } from "@/lib/config/environment";
import { AppError } from "@/lib/util/app-error";
import { type ManagedProcess, startManagedProcess, waitUntilReady } from "./managed-process";

/** On a machine with a lot of memory, V8 otherwise lets the heap grow to several times its live size. */
export const HEAP_GROWTH_FLAG = "--heap-growing-percent=50";
const WEB_HEAP_FLAGS = [HEAP_GROWTH_FLAG, "--min-semi-space-size=16", "--max-semi-space-size=16"];

export async function startWebServer(host: string, port: number, url: string): Promise<ManagedProcess> {
  const entryPath = join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "dist/cli/web.js");
  if (!isDevelopmentMode() && !existsSync(join(entryPath, "../../web")))
    throw new AppError("failed", "The pages are not built. Run `npm run setup`.");
  const webServer = startManagedProcess(
    [process.execPath, "--no-deprecation", ...WEB_HEAP_FLAGS, entryPath, host, String(port)],
    "SIGTERM",
    {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    },
  );
  const server = { url, token: undefined };
  const isResponding = (): Promise<boolean> =>
    fetchFromApi(server, "GET /health").then(
      () => true,
      (error) => error.code === "failed",
    );
  if (await waitUntilReady(webServer, isResponding)) return webServer;
  throw new AppError("failed", "The web server did not start. Run `npm run setup`, and try again.");
}

export function startLocalRunner(url: string, token: string): ManagedProcess {
  const cliPath = join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "dist/cli/main.cjs");
  return startManagedProcess([process.execPath, cliPath, "worker", "run", "--server", url], "SIGTERM", {
    env: { ...process.env, DATABASE_URL: undefined, PATCHBENCH_SECRET_KEY: undefined, PATCHBENCH_TOKEN: token },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
}
