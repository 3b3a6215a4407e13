import { route } from "@/app/api/v1/route-handler";
import { buildOpenApiDocument } from "@/lib/api/openapi";
import { requireEnvironmentVariable } from "@/lib/config/environment";

export const GET = route("GET /openapi.json", async () =>
  buildOpenApiDocument(requireEnvironmentVariable("PATCHBENCH_ORIGIN")),
);
