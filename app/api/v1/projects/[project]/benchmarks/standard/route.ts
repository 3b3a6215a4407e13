import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import {
  listStandingBenchmarks,
  readBuiltInBenchmarks,
  upsertStandingBenchmarks,
} from "@/lib/results/benchmarks/standing-benchmarks";

export const POST = route("POST /projects/{project}/benchmarks/standard", async ({ caller, param }) => {
  const project = await loadProject(param("project"), requireAdmin(caller));
  await upsertStandingBenchmarks(project, readBuiltInBenchmarks());
  return listStandingBenchmarks(project.id);
});
