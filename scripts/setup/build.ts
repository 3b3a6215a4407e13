import { cp, rm } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Plugin } from "esbuild";
import { rebuildIfInputsChanged } from "./build-stamps.ts";
import { REPOSITORY_ROOT, runCommand } from "./shell.ts";

const SHARED_BUILD_INPUTS = ["package-lock.json", "tsconfig.json", "bin", "lib", "scripts/setup/build.ts"];

const ESBUILD_OPTIONS = {
  absWorkingDir: REPOSITORY_ROOT,
  outdir: "dist/cli",
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
} as const;

/** Bundles the quick commands into one small script. Each `import()` target becomes a separate module next to it. */
async function buildCli(): Promise<void> {
  const esbuild = await import("esbuild");
  await rm(join(REPOSITORY_ROOT, "dist/cli"), { recursive: true, force: true });
  const entryPoints: Record<string, string> = { web: "workers/web/main.ts" };
  const splitDynamicImports: Plugin["setup"] = (build) =>
    build.onResolve({ filter: /./ }, async ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return null;
      const resolved = await build.resolve(path, { kind: "import-statement", resolveDir });
      const name = relative(REPOSITORY_ROOT, resolved.path).replaceAll(/\W/g, "-");
      entryPoints[name] = resolved.path;
      return { path: `./${name}.js`, external: true };
    });
  await esbuild.build({
    ...ESBUILD_OPTIONS,
    entryPoints: ["cli/main.ts"],
    outExtension: { ".js": ".cjs" },
    plugins: [{ name: "split-dynamic-imports", setup: splitDynamicImports }],
  });
  await esbuild.build({
    ...ESBUILD_OPTIONS,
    entryPoints,
    splitting: true,
    format: "esm",
    external: ["pg-native"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
}

async function buildWeb(): Promise<void> {
  const webDirectory = join(REPOSITORY_ROOT, "dist/web");
  // Deleted first, or Next.js would trace files of the previous build into this one.
  await rm(webDirectory, { recursive: true, force: true });
  runCommand(["next", "build"]);
  await cp(join(REPOSITORY_ROOT, ".next/standalone"), webDirectory, { recursive: true, dereference: true });
  await cp(join(REPOSITORY_ROOT, ".next/static"), join(webDirectory, ".next/static"), { recursive: true });
}

/** Installs the packages and generates the Prisma client: all that the source needs to run or to be checked. */
export async function installDependencies(): Promise<void> {
  await rebuildIfInputsChanged("node_modules", ["package-lock.json"], () => {
    // No dependency needs its install script, and Prisma's would download a program from outside the registry.
    runCommand(["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  });
  await rebuildIfInputsChanged("lib/db/generated", ["package-lock.json", "prisma/schema.prisma"], () => {
    // `prisma generate` never runs the schema engine, but downloads it unless this variable names some binary.
    runCommand(["prisma", "generate", "--no-hints"], { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath });
  });
}

export async function buildAll({ includeWeb = true } = {}): Promise<void> {
  await installDependencies();
  await rebuildIfInputsChanged("dist/cli", [...SHARED_BUILD_INPUTS, "cli", "workers"], buildCli);
  if (!includeWeb) return;
  await rebuildIfInputsChanged(
    "dist/web",
    [...SHARED_BUILD_INPUTS, "app", "components", "next.config.ts", "instrumentation-client.ts", "postcss.config.json"],
    buildWeb,
  );
}
