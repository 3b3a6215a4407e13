import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { POSTGRES_BUILD_DEPENDENCIES, POSTGRES_TEST_DEPENDENCIES } from "../../cli/doctor/postgres-dependencies.ts";
import {
  buildInstallCommand,
  defineBuildTool,
  findMissingDependencies,
  formatDependencyNames,
  formatInstallHint,
  GIT_DEPENDENCY,
  hasPackageManager,
  isOnPath,
  POSTGRES_DEPENDENCY,
  RUNNER_DEPENDENCIES,
  type SystemDependency,
} from "../../cli/doctor/system-dependencies.ts";
import { failWithMessage, runCommand } from "./shell.ts";

type SetupPurpose = "serve" | "runner" | "test";

const TEST_DEPENDENCIES: SystemDependency[] = [
  POSTGRES_DEPENDENCY,
  ...POSTGRES_BUILD_DEPENDENCIES.filter(({ name }) => ["meson", "ninja", "mold"].includes(name)),
  defineBuildTool("time"),
  defineBuildTool("fincore", "util-linux-extra", "util-linux"),
  defineBuildTool("perf", "linux-perf", "perf"),
  {
    name: "Python's venv",
    apt: "python3-venv",
    dnf: "python3",
    isInstalled: () => spawnSync("python3", ["-c", "import ensurepip"]).status === 0,
  },
  defineBuildTool("zsh"),
  defineBuildTool("fish"),
  { name: "nginx", apt: "nginx-light", dnf: "nginx", isInstalled: () => isOnPath("nginx", "/usr/sbin") },
  { name: "Chromium", apt: "chromium", dnf: "chromium", isInstalled: () => isOnPath("chromium") },
  { name: "Dovecot", apt: "dovecot-imapd", dnf: "dovecot", isInstalled: () => isOnPath("dovecot", "/usr/sbin") },
  {
    name: "public-inbox",
    apt: "public-inbox libsearch-xapian-perl libdbd-sqlite3-perl libplack-perl",
    dnf: "public-inbox-server",
    isInstalled: () => isOnPath("public-inbox-httpd"),
  },
];

async function confirmSudoInstall(dependencies: readonly SystemDependency[]): Promise<boolean> {
  if (!process.stdin.isTTY || !isOnPath("sudo")) return false;
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal
    .question(`Install ${formatDependencyNames(dependencies)} with sudo? [y/N] `)
    .catch(() => "");
  terminal.close();
  return /^y/i.test(answer);
}

/** Installs the missing system dependencies, or prints how to install them. */
export async function ensureSystemDependencies(purpose: SetupPurpose): Promise<void> {
  const required = {
    serve: [GIT_DEPENDENCY, ...(process.env.DATABASE_URL ? [] : [POSTGRES_DEPENDENCY])],
    runner: [GIT_DEPENDENCY, ...RUNNER_DEPENDENCIES],
    test: [GIT_DEPENDENCY, ...RUNNER_DEPENDENCIES, ...TEST_DEPENDENCIES],
  }[purpose];
  // Only Linux has the sandbox, so build tools are of no use elsewhere.
  const missing = findMissingDependencies([
    ...new Set([
      ...required,
      ...(process.platform === "linux"
        ? [...RUNNER_DEPENDENCIES, ...POSTGRES_BUILD_DEPENDENCIES, ...POSTGRES_TEST_DEPENDENCIES]
        : []),
    ]),
  ]);
  if (missing.length === 0) return;

  const shouldPrompt = findMissingDependencies([...required, ...RUNNER_DEPENDENCIES]).length > 0;
  if (hasPackageManager() && process.getuid?.() === 0) runCommand(["sh", "-c", buildInstallCommand(missing)]);
  else if (hasPackageManager() && shouldPrompt && (await confirmSudoInstall(missing)))
    runCommand(["sudo", "sh", "-c", buildInstallCommand(missing)]);

  const stillMissing = findMissingDependencies(missing);
  if (stillMissing.some((dependency) => required.includes(dependency)))
    failWithMessage(`Patchbench needs ${formatDependencyNames(stillMissing)}. ${formatInstallHint(stillMissing)}`);
  if (stillMissing.length > 0)
    console.error(
      `Building patches will need ${formatDependencyNames(stillMissing)}. ${formatInstallHint(stillMissing)}`,
    );
}
