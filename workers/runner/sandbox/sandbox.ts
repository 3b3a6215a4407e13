import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { buildBubblewrapArguments, type MountLayout } from "./bubblewrap-arguments";
import { createSandboxDirectory, sandboxUser, writeSandboxFile } from "./sandbox-user";
import { type CommandResult, type SupervisionOptions, superviseSandbox } from "./supervise";
import { ResourceWatchdog } from "./watchdog";

export interface SandboxRestrictions {
  /** Directories that contain private files. */
  hiddenDirectories: readonly string[];
  maxMemoryBytes: number;
}

export interface SandboxCommand extends SupervisionOptions {
  command: string;
  layers: readonly string[];
  /** The layer that receives the command's writes. If omitted, they are discarded. */
  upperLayer?: string;
  bindMounts?: Readonly<Record<string, string>>;
  env?: Readonly<Record<string, string>>;
  /** Additional lines of /etc/hosts. */
  hosts?: readonly string[];
}

/** Removes a directory that sandboxed code wrote, whatever its permissions. Neither rm nor chmod follows symlinks. */
export async function removeSandboxDirectory(directory: string): Promise<void> {
  await execa("sh", ["-c", 'rm -rf -- "$1" || { chmod -R u+rwX -- "$1" && rm -rf -- "$1"; }', "sh", directory]);
}

async function writeEtcDirectory(parentDirectory: string, hosts: readonly string[]): Promise<string> {
  const etcDirectory = await createSandboxDirectory(join(parentDirectory, "etc"));
  const files = {
    passwd: [`builder:x:${sandboxUser.uid}:${sandboxUser.gid}::/tmp:/bin/sh`],
    group: [`builder:x:${sandboxUser.gid}:`],
    hosts: ["127.0.0.1 localhost sandbox", "::1 localhost", ...hosts],
  };
  for (const [name, lines] of Object.entries(files))
    await writeSandboxFile(join(etcDirectory, name), `${lines.join("\n")}\n`);
  return etcDirectory;
}

/** Runs commands in bubblewrap, on file system layers in one scratch directory or in the cache. */
export class Sandbox {
  readonly #scratchDirectory: string;
  readonly #restrictions: SandboxRestrictions;

  private constructor(scratchDirectory: string, restrictions: SandboxRestrictions) {
    this.#scratchDirectory = scratchDirectory;
    this.#restrictions = restrictions;
  }

  static async create(scratchDirectory: string, restrictions: SandboxRestrictions): Promise<Sandbox> {
    await writeEtcDirectory(scratchDirectory, []);
    return new Sandbox(scratchDirectory, restrictions);
  }

  async detectFileSystemType(): Promise<string> {
    const { stdout } = await execa("findmnt", ["-fno", "FSTYPE", "-T", this.#scratchDirectory], { reject: false });
    return stdout || "unknown";
  }

  createScratchDirectory(): Promise<string> {
    return createSandboxDirectory(join(this.#scratchDirectory, randomUUID()));
  }

  /** Creates the lowest layer, which contains an empty source tree and /tmp. */
  async createBottomLayer(): Promise<string> {
    const layer = await this.createScratchDirectory();
    await Promise.all(["src", "tmp"].map((name) => createSandboxDirectory(join(layer, name))));
    return layer;
  }

  async run(options: SandboxCommand): Promise<CommandResult> {
    const commandDirectory = await this.createScratchDirectory();
    try {
      const layout: MountLayout = {
        layers: options.layers,
        upperLayer: options.upperLayer ?? (await createSandboxDirectory(join(commandDirectory, "upper"))),
        overlayWorkDirectory: await createSandboxDirectory(join(commandDirectory, "work")),
        etcDirectory: options.hosts
          ? await writeEtcDirectory(commandDirectory, options.hosts)
          : join(this.#scratchDirectory, "etc"),
        hiddenDirectories: this.#restrictions.hiddenDirectories,
        bindMounts: options.bindMounts ?? {},
      };
      const watchdog = new ResourceWatchdog(commandDirectory, this.#restrictions.maxMemoryBytes);
      return await superviseSandbox(
        buildBubblewrapArguments(layout, options.command, options.env ?? {}),
        watchdog,
        options,
      );
    } finally {
      await removeSandboxDirectory(commandDirectory);
    }
  }

  /** Reads the files that match a shell pattern. Runs in the sandbox, so that no symlink can reach host files. */
  async readFiles(layers: readonly string[], pattern: string, signal: AbortSignal): Promise<string | null> {
    const command = "IFS=; cat -- $FILES";
    const commandResult = await this.run({ command, env: { FILES: pattern }, layers, signal, timeoutSeconds: 60 });
    return commandResult.failure ? null : commandResult.stdout;
  }
}
