import { gunzipSync } from "node:zlib";
import { createGitRoute, readRequestBody } from "@/app/api/v1/route-handler";
import { LIMITS } from "@/lib/config/limits";
import { serveUploadPack } from "@/lib/git/upload-pack";
import { authorizeProjectFetch } from "@/lib/projects/projects";
import { AppError, getErrorMessage } from "@/lib/util/app-error";

function decompressRequestBody(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.reportBytes });
  } catch (error) {
    throw new AppError("bad-input", `The gzip request body cannot be decompressed (${getErrorMessage(error)}).`);
  }
}

export const POST = createGitRoute(
  "POST /projects/{project}/git/git-upload-pack",
  async ({ caller, param, request }) => {
    const projectId = await authorizeProjectFetch(param("project"), caller);
    const bytes = await readRequestBody(request, LIMITS.requestBytes);
    const isGzipped = request.headers.get("content-encoding") === "gzip";
    return serveUploadPack(projectId, isGzipped ? decompressRequestBody(bytes) : bytes);
  },
);
