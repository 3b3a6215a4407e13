// The only file that depends on how Next.js starts a standalone build.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type next from "next";
import { isDevelopmentMode, requireEnvironmentVariable } from "@/lib/config/environment";

type NextRequestHandler = ReturnType<ReturnType<typeof next>["getRequestHandler"]>;

/** Serves dist/web or, in development mode, the source files with hot reload. */
export async function createNextRequestHandler(hostname: string, port: number): Promise<NextRequestHandler> {
  const isDevelopment = isDevelopmentMode();
  const appDirectory = join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), isDevelopment ? "." : "dist/web");
  Object.assign(process.env, { NODE_ENV: isDevelopment ? "development" : "production" });
  if (!isDevelopment) {
    // The same setup as in the standalone server that Next.js generates.
    const { config } = JSON.parse(readFileSync(join(appDirectory, ".next/required-server-files.json"), "utf8"));
    process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  }
  process.chdir(appDirectory);
  const createNextApp = createRequire(join(appDirectory, "package.json"))("next") as typeof next;
  const nextApp = createNextApp({ dir: appDirectory, dev: isDevelopment, hostname, port, quiet: false });
  await nextApp.prepare();
  return nextApp.getRequestHandler();
}
