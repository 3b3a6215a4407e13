import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import {
  deleteStandingBenchmark,
  listStandingBenchmarks,
  upsertStandingBenchmarks,
} from "@/lib/results/benchmarks/standing-benchmarks";

export const GET = route("GET /projects/{project}/benchmarks", async ({ caller, param }) =>
  listStandingBenchmarks((await loadProject(param("project"), caller)).id),
);

export const POST = route("POST /projects/{project}/benchmarks", async ({ caller, param, body }) => {
  const project = await loadProject(param("project"), requireAdmin(caller));
  await upsertStandingBenchmarks(project, [await body()]);
  return listStandingBenchmarks(project.id);
});

export const DELETE = route("DELETE /projects/{project}/benchmarks", async ({ caller, param, query }) => {
  await deleteStandingBenchmark((await loadProject(param("project"), requireAdmin(caller))).id, query().name);
});
