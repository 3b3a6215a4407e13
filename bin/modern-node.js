// This file must run on Node.js 20, which is too old for the server.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { getDefaultCacheDirectory } from "./directories.js";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
export const isModernNode = major > 22 || (major === 22 && minor >= 12);

/**
 * Lists the commands that install Node.js 24, in order of preference, each with the path of the resulting binary.
 * @param {string} installDirectory
 * @returns {{ command: string[], nodePath: string }[]}
 */
function listNodeInstallers(installDirectory) {
  const condaArgs = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    installDirectory,
    "--override-channels",
    "-c",
    "conda-forge",
  ];
  const npmPackage = `node-${process.platform}-${process.arch}`;
  return [
    ...["micromamba", "conda"].map((tool) => ({
      command: [tool, ...condaArgs, "nodejs=24"],
      nodePath: join(installDirectory, "bin/node"),
    })),
    {
      command: [
        "npm",
        "install",
        "--no-save",
        "--ignore-scripts",
        "--prefix",
        installDirectory,
        `${npmPackage}@24.23.0`,
      ],
      nodePath: join(installDirectory, "node_modules", npmPackage, "bin/node"),
    },
  ];
}

/** @returns {string} */
function ensureModernNode() {
  if (isModernNode) return process.execPath;
  const installDirectory = join(getDefaultCacheDirectory(), "node-24");
  const completionMarkerPath = join(installDirectory, "installed");
  const installer =
    existsSync(completionMarkerPath) &&
    listNodeInstallers(installDirectory).find(({ nodePath }) => existsSync(nodePath));
  if (installer) return installer.nodePath;

  console.error(
    `Node.js ${process.versions.node} is too old for the server. Installing Node.js 24 in ${installDirectory}`,
  );
  mkdirSync(dirname(installDirectory), { recursive: true });
  for (const { command, nodePath } of listNodeInstallers(installDirectory)) {
    rmSync(installDirectory, { recursive: true, force: true });
    const [program = "", ...args] = command;
    if (spawnSync(program, args, { stdio: ["ignore", 2, 2] }).status !== 0) continue;
    writeFileSync(completionMarkerPath, "");
    return nodePath;
  }
  console.error("Could not install Node.js 24. Put Node.js 22.12 or later on PATH, and run this again.");
  process.exit(1);
}

/**
 * Runs Node.js 22.12 or later with `args`, forwards signals to it, and exits with its status.
 * @param {string[]} args
 * @returns {void}
 */
export function restartWithModernNode(args) {
  const nodePath = ensureModernNode();
  const env = { ...process.env, PATH: `${dirname(nodePath)}${delimiter}${process.env.PATH}` };
  // The IPC channel carries no messages. Its closing tells the child that this process was killed.
  const child = spawn(nodePath, args, { env, stdio: ["inherit", "inherit", "inherit", "ipc"] });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
    process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}
