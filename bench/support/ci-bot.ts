// A CI bot, which builds with the same commands and options as the `postgres` recipe. It needs ccache.
import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "smol-toml";
import type { SeriesView } from "../../lib/api/schemas/series.ts";
import { createPatchMail } from "./mbox.ts";
import { type BenchServer, importAndWaitForSeries, startServer } from "./server.ts";
import { measureDurationMs } from "./timing.ts";

const NOBODY_UID = 65_534;

const POSTGRES_RECIPE_TOML = readFileSync(join(import.meta.dirname, "../../workers/recipes/postgres.toml"), "utf8");
export const ASSERT_BUILD_PROFILE = (
  parse(POSTGRES_RECIPE_TOML).build as { assert: { configure: string; env: Record<string, string> } }
).assert;

export type ShellExecutor = (script: string) => Promise<unknown>;

/** PostgreSQL's tests refuse to run as root. */
function createBotShell(homeDirectory: string): ShellExecutor {
  chmodSync(homeDirectory, 0o777);
  writeFileSync(join(homeDirectory, ".gitconfig"), "[safe]\ndirectory = *\n");
  const env = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: homeDirectory,
    LANG: "C.UTF-8",
    CC: "ccache cc",
    CXX: "ccache c++",
    ...ASSERT_BUILD_PROFILE.env,
  };
  const user = process.getuid?.() === 0 ? { uid: NOBODY_UID, gid: NOBODY_UID } : {};
  return (script) =>
    promisify(execFile)("sh", ["-ec", script], { cwd: homeDirectory, env: env as never, maxBuffer: 2 ** 28, ...user });
}

export async function measureBotBuildMs(shell: ShellExecutor, repo: string, mail?: string): Promise<number> {
  await shell("rm -rf tree");
  const steps = [
    `git clone -q --shared '${repo}' tree`,
    "cd tree",
    mail ? `git apply <<'END'\n${mail}END` : "",
    ASSERT_BUILD_PROFILE.configure,
  ];
  return measureDurationMs(() => shell([...steps, "ninja -C build", "meson install -C build --quiet"].join("\n")));
}

export async function importAndWaitForBuild(server: BenchServer, project: string, mail: string): Promise<SeriesView> {
  const seriesView = await importAndWaitForSeries(server, project, mail);
  if (seriesView.versions[0]?.build.state !== "passed")
    throw new Error(`Series ${seriesView.id} did not build: ${JSON.stringify(seriesView.versions[0])}`);
  return seriesView;
}

/** Creates a patch with a random identifier, so that it misses every build cache. */
export function createUniquePatchMail(repo: string, path: string): string {
  const [firstLine = ""] = execFileSync("git", ["-C", repo, "show", `HEAD:${path}`], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  }).split("\n", 1);
  const name = `bench_${randomUUID().slice(0, 8)}`;
  return createPatchMail(name, path, firstLine, `extern int ${name}; int ${name};`);
}

/** Calls `callback` with a server that has a runner, and with the bot's shell in a temporary directory. */
export async function withServerAndBot(
  callback: (server: BenchServer, shell: ShellExecutor) => Promise<void>,
): Promise<void> {
  const homeDirectory = mkdtempSync(join(tmpdir(), "patchbench-bench-"));
  const server = await startServer({ hasRunner: true });
  try {
    await callback(server, createBotShell(homeDirectory));
  } finally {
    await server.stop();
    rmSync(homeDirectory, { recursive: true });
  }
}
