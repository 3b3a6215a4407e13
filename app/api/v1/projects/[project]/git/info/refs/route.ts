import { createGitRoute } from "@/app/api/v1/route-handler";
import { serveRefAdvertisement } from "@/lib/git/upload-pack";
import { authorizeProjectFetch } from "@/lib/projects/projects";

export const GET = createGitRoute("GET /projects/{project}/git/info/refs", async ({ caller, param }) =>
  serveRefAdvertisement(await authorizeProjectFetch(param("project"), caller)),
);
