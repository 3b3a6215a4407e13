// The programs that Patchbench runs. The setup script imports this file unbundled, so imports need extensions.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { listPostgresInstalls, OLDEST_POSTGRES } from "../../bin/postgres-installs.js";

export interface SystemDependency {
  name: string;
  /** The package name for each package manager. */
  apt: string;
  dnf: string;
  /** A debconf selection that keeps the package from starting a server. */
  debconf?: string;
  isInstalled(): boolean;
}

export function isOnPath(program: string, path = process.env.PATH ?? ""): boolean {
  return path.split(delimiter).some((directory) => existsSync(join(directory, program)));
}

/** Searches only the system directories, since the sandbox sees no others. */
export function defineBuildTool(name: string, apt = name, dnf = apt): SystemDependency {
  return { name, apt, dnf, isInstalled: () => isOnPath(name, "/usr/local/bin:/usr/bin:/bin") };
}

function hasBubblewrapOverlaySupport(): boolean {
  return spawnSync("bwrap", ["--help"], { encoding: "utf8" }).stdout?.includes("--overlay-src") ?? false;
}

export const POSTGRES_DEPENDENCY: SystemDependency = {
  name: `PostgreSQL ${OLDEST_POSTGRES} or later`,
  apt: "postgresql",
  dnf: "postgresql-server",
  isInstalled: () => listPostgresInstalls().length > 0,
};
export const GIT_DEPENDENCY: SystemDependency = {
  name: "git",
  apt: "git",
  dnf: "git",
  isInstalled: () => isOnPath("git"),
};
export const RUNNER_DEPENDENCIES: SystemDependency[] = [
  { name: "bubblewrap 0.11 or later", apt: "bubblewrap", dnf: "bubblewrap", isInstalled: hasBubblewrapOverlaySupport },
  defineBuildTool("cc", "build-essential", "gcc"),
  defineBuildTool("make"),
];

export const findMissingDependencies = (dependencies: readonly SystemDependency[]): SystemDependency[] =>
  dependencies.filter((dependency) => !dependency.isInstalled());
export const formatDependencyNames = (dependencies: readonly SystemDependency[]): string =>
  dependencies.map((dependency) => dependency.name).join(", ");

export const hasPackageManager = (): boolean => isOnPath("apt-get") || isOnPath("dnf");

export function buildInstallCommand(dependencies: readonly SystemDependency[]): string {
  const formatPackageList = (manager: "apt" | "dnf"): string =>
    dependencies.map((dependency) => dependency[manager]).join(" ");
  const debconfCommands = dependencies
    .map(({ debconf }) => (debconf ? `echo ${debconf} | debconf-set-selections && ` : ""))
    .join("");
  return isOnPath("dnf")
    ? `dnf install -y ${formatPackageList("dnf")}`
    : `${debconfCommands}apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends ${formatPackageList("apt")}`;
}

export function formatInstallHint(dependencies: readonly SystemDependency[]): string {
  return hasPackageManager()
    ? `To install: sudo sh -c '${buildInstallCommand(dependencies)}'`
    : "Install the missing packages with your package manager.";
}
