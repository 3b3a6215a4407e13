import { availableParallelism } from "node:os";
import { LIMITS } from "@/lib/config/limits";
import { isRunningAsRoot, sandboxUser } from "./sandbox-user";

/** Every build sees the same path, so that an incremental build on top of another stays valid. */
export const SANDBOX_SOURCE_DIRECTORY = "/work/src";

export interface MountLayout {
  /** Read-only layers of /work, lowest first. */
  layers: readonly string[];
  /** The writable layer. */
  upperLayer: string;
  /** An empty directory on the file system of `upperLayer`, for overlayfs's internal use. */
  overlayWorkDirectory: string;
  /** Holds the passwd, group and hosts files. */
  etcDirectory: string;
  /** Host directories to mask if they are under /usr. */
  hiddenDirectories: readonly string[];
  /** Additional writable host directories, keyed by their path in the sandbox. */
  bindMounts: Readonly<Record<string, string>>;
}

const SYSTEM_PATHS = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib64",
  "/etc/alternatives",
  "/etc/ld.so.cache",
  // Part of the OpenLDAP server's package, which tests of LDAP authentication start.
  "/etc/ldap/schema",
  "/etc/openldap/schema",
  "/etc/protocols",
  "/etc/services",
  "/etc/ssl/certs",
];

function buildMountArguments(layout: MountLayout): string[] {
  const workMountArguments =
    layout.layers.length === 0
      ? ["--bind", layout.upperLayer, "/work"]
      : [
          ...layout.layers.flatMap((layer) => ["--overlay-src", layer]),
          "--overlay",
          layout.upperLayer,
          layout.overlayWorkDirectory,
          "/work",
        ];
  return [
    // bubblewrap would create the parent directories of a mount accessible only to root.
    ...["/etc", "/etc/ldap", "/etc/openldap", "/etc/ssl", "/var"].flatMap((path) => ["--perms", "0755", "--dir", path]),
    ...SYSTEM_PATHS.flatMap((path) => ["--ro-bind-try", path, path]),
    ...["passwd", "group", "hosts"].flatMap((name) => ["--ro-bind", `${layout.etcDirectory}/${name}`, `/etc/${name}`]),
    ...layout.hiddenDirectories
      .filter((path) => path.startsWith("/usr/"))
      .flatMap((path) => ["--tmpfs", path, "--remount-ro", path]),
    ...["--proc", "/proc", "--dev", "/dev"],
    ...["--perms", "1777", "--size", String(LIMITS.sandbox.sharedMemoryBytes), "--tmpfs", "/dev/shm"],
    ...workMountArguments,
    ...["--symlink", "work/tmp", "/tmp"],
    // Kerberos keeps its replay cache there.
    ...["--symlink", "../work/tmp", "/var/tmp"],
    ...Object.entries(layout.bindMounts).flatMap(([sandboxPath, hostPath]) => ["--bind", hostPath, sandboxPath]),
    ...["--remount-ro", "/dev", "--remount-ro", "/"],
  ];
}

// Root keeps only the capabilities needed to switch to an unprivileged user, which it does first.
const ROOT_CAPABILITIES = ["CAP_SETUID", "CAP_SETGID", "CAP_SETPCAP", "CAP_DAC_READ_SEARCH"];
const PRIVILEGE_FLAGS = isRunningAsRoot
  ? ["--cap-drop", "ALL", ...ROOT_CAPABILITIES.flatMap((name) => ["--cap-add", name])]
  : ["--unshare-user", "--disable-userns"];
const DROP_ROOT_COMMAND = isRunningAsRoot
  ? [
      ...["setpriv", `--reuid=${sandboxUser.uid}`, `--regid=${sandboxUser.gid}`],
      ...["--clear-groups", "--inh-caps=-all", "--bounding-set=-all"],
    ]
  : [];

// No limit on address space, of which AddressSanitizer reserves terabytes. The watchdog counts the memory in use.
const SET_LIMITS_COMMAND = [
  // If memory runs out before the watchdog's next check, the OOM killer chooses these processes first.
  ...["choom", "-n", "1000", "--"],
  "prlimit",
  "--core=0",
  // Only a backstop until the watchdog's next check, since all sandboxes of a user share this count.
  `--nproc=${4 * LIMITS.sandbox.processes}`,
  `--fsize=${LIMITS.sandbox.diskBytes}`,
];

export function buildBubblewrapArguments(
  layout: MountLayout,
  command: string,
  env: Readonly<Record<string, string>>,
): string[] {
  const commandEnv = { HOME: "/tmp", LANG: "C.UTF-8", JOBS: String(availableParallelism()), ...env };
  return [
    ...["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"],
    ...["--hostname", "sandbox", "--die-with-parent", "--new-session", "--json-status-fd", "3"],
    ...PRIVILEGE_FLAGS,
    ...buildMountArguments(layout),
    ...["--chdir", SANDBOX_SOURCE_DIRECTORY, "--clearenv", "--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin", "--"],
    ...DROP_ROOT_COMMAND,
    ...SET_LIMITS_COMMAND,
    // Set last, so that a variable such as LD_PRELOAD never reaches a program that is still privileged.
    ...["env", ...Object.entries(commandEnv).map(([name, value]) => `${name}=${value}`)],
    ...["/bin/sh", "-c", command],
  ];
}
