import { once } from "node:events";
import { readdir, rm } from "node:fs/promises";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { AppError, getErrorMessage } from "@/lib/util/app-error";

// A Unix socket path is limited to 103 bytes, and the database's socket needs 23 of them.
const MAX_DIRECTORY_PATH_BYTES = 80;

export async function isSocketListening(socketPath: string): Promise<boolean> {
  const socket = connect(socketPath);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export function assertSocketPathFits(directory: string): void {
  if (Buffer.byteLength(directory) > MAX_DIRECTORY_PATH_BYTES) {
    throw new AppError(
      "bad-input",
      `The path ${directory} is too long for a socket. Set PATCHBENCH_DATA to a path of ${MAX_DIRECTORY_PATH_BYTES} bytes or fewer.`,
    );
  }
}

/** Returns the ports of the servers that are running on the data directory. */
export async function listServerPorts(directory: string): Promise<number[]> {
  const ports: number[] = [];
  for (const name of await readdir(directory))
    if (/^\d+\.sock$/.test(name) && (await isSocketListening(join(directory, name))))
      ports.push(Number.parseInt(name, 10));
  return ports;
}

/** Acquires the lock `name` in the data directory. The lock is a socket, so it is released when its process dies. */
export async function lockDataDirectory(directory: string, name: string | number = "serve"): Promise<Server> {
  assertSocketPathFits(directory);
  const path = join(directory, `${name}.sock`);
  if (await isSocketListening(path)) {
    throw new AppError(
      "failed",
      `A server is running on ${directory} already. Stop it, or set PATCHBENCH_DATA to another directory.`,
    );
  }
  await rm(path, { force: true });
  const lockServer = createServer((socket) => socket.destroy()).listen(path);
  await once(lockServer, "listening");
  return lockServer;
}

/** Returns `requestedPort` if it is free, or any free port if it is 0. */
export async function findFreePort(requestedPort: number, host = "127.0.0.1"): Promise<number> {
  const server = createServer();
  try {
    await once(server.listen(requestedPort, host), "listening");
  } catch (error) {
    throw new AppError(
      "failed",
      `Cannot listen on port ${requestedPort} (${getErrorMessage(error)}). Pick another with --port.`,
    );
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
