// Processes that a test runs next to a server: an external database and external runners.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startPostgresCluster } from "@/cli/serve/postgres-cluster";

function readChildPids(pid) {
  try {
    const childLists = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, "utf8"),
    );
    return (childLists.join(" ").match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

/** Simulates a power failure: SIGKILLs `pid`, which the test must have started, and all its descendants. */
export function killProcessTree(pid) {
  const sendSignal = (targetPid, signal) => {
    try {
      process.kill(targetPid, signal);
    } catch {
      // The process has already exited.
    }
  };
  const treePids = [pid];
  for (const treePid of treePids) {
    sendSignal(treePid, "SIGSTOP");
    treePids.push(...readChildPids(treePid));
  }
  for (const treePid of treePids.reverse()) sendSignal(treePid, "SIGKILL");
}

export class ExternalDatabase {
  /** Starts a cluster and sets the DATABASE_URL of `server` to it. */
  static async start(server) {
    const database = Object.assign(new ExternalDatabase(), { directory: join(server.directory, "outside") });
    await database.start();
    server.env.DATABASE_URL = database.cluster.url;
    return database;
  }

  async start() {
    this.cluster = await startPostgresCluster(this.directory);
  }

  async kill() {
    killProcessTree(Number.parseInt(readFileSync(join(this.directory, "cluster/postmaster.pid")), 10));
    await this.cluster.exited;
  }

  stop() {
    return this.cluster.stop();
  }
}

/** Starts a runner with a separate cache and no data directory, as on another machine. */
export async function startExternalRunner(server, name, url = server.url) {
  const { token } = await server.runCommand("worker", "token", name);
  const runnerEnv = {
    PATCHBENCH_CACHE: join(server.directory, name),
    PATCHBENCH_DATA: join(server.directory, "none"),
    DATABASE_URL: undefined,
  };
  const child = server.spawnCommand(["worker", "run", "--server", url], {
    env: { ...runnerEnv, PATCHBENCH_TOKEN: token },
  });
  return { stop: () => (child.kill() ? child : null) };
}
