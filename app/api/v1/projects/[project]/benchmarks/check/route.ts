import { route } from "@/app/api/v1/route-handler";
import { requireAdmin } from "@/lib/accounts/roles";
import { loadProject } from "@/lib/projects/projects";
import { validateBenchmark } from "@/lib/results/benchmarks/validation";

export const POST = route("POST /projects/{project}/benchmarks/check", async ({ caller, param, body }) => {
  const project = await loadProject(param("project"), requireAdmin(caller));
  return validateBenchmark({ project }, (await body()).source);
});
