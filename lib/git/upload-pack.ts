import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { Readable } from "node:stream";
import { getDb } from "../db/client";
import { isCorruptionOutput } from "../projects/git-errors";
import { AppError } from "../util/app-error";
import { getMirrorDirectory, ISOLATED_GIT_ENV, markCorrupt } from "./commands";
import { withMirrorLock } from "./mirror";
import { needsMirrorRepair } from "./mirror-refresh";

const OUTPUT_TAIL_CHARS = 4000;

/** git sends packing errors to the client, at the end of standard output. */
function watchForCorruption(child: ChildProcessWithoutNullStreams, gitDir: string): void {
  let outputTail = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk: Buffer) => {
      outputTail = (outputTail + chunk.subarray(-OUTPUT_TAIL_CHARS).toString("latin1")).slice(-OUTPUT_TAIL_CHARS);
    });
  child.on("close", (exitCode) => {
    const errorLines = outputTail.match(/(?:error|fatal): [ -~]*/g) ?? [];
    if (exitCode && errorLines.some(isCorruptionOutput)) markCorrupt(gitDir);
  });
}

async function runUploadPack(
  projectId: number,
  flags: string[],
  input: Buffer,
  responseType: string,
): Promise<Response> {
  const project = await getDb().project.findUniqueOrThrow({ where: { id: projectId } });
  if (needsMirrorRepair(project)) await withMirrorLock(project, async () => {});
  const gitDir = getMirrorDirectory(projectId);
  if (!existsSync(gitDir))
    throw new AppError("not-found", "The project has no mirror until one of its series is watched.");
  const child = spawn("git", ["upload-pack", "--stateless-rpc", ...flags, gitDir], {
    // Only protocol version 2 can fetch a commit by its ID.
    env: { ...process.env, ...ISOLATED_GIT_ENV, GIT_PROTOCOL: "version=2" },
  });
  watchForCorruption(child, gitDir);
  child.on("error", (error) => child.stdout.destroy(error));
  child.stdin.on("error", () => {}).end(input);
  const headers = { "content-type": `application/x-git-upload-pack-${responseType}`, "cache-control": "no-store" };
  return new Response(Readable.toWeb(child.stdout) as ReadableStream, { headers });
}

/** The first step of git's smart HTTP protocol. */
export function serveRefAdvertisement(projectId: number): Promise<Response> {
  return runUploadPack(projectId, ["--advertise-refs"], Buffer.alloc(0), "advertisement");
}

export function serveUploadPack(projectId: number, requestBody: Buffer): Promise<Response> {
  return runUploadPack(projectId, [], requestBody, "result");
}
