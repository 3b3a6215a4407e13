import { buildApiPath } from "@/lib/api/paths";

/** The series of a benchmark, or the project of a standing benchmark. */
export type BenchmarkOwner = { series: number } | { project: string };

/** Returns the API paths that save and validate a benchmark of `owner`, and the one that removes the benchmark `name`. */
export function buildBenchmarkPaths(
  owner: BenchmarkOwner,
  name = "",
): Record<"savePath" | "checkPath" | "removePath", string> {
  return "series" in owner
    ? {
        savePath: buildApiPath("POST /series/{series}/benchmarks", owner),
        checkPath: buildApiPath("POST /series/{series}/benchmarks/check", owner),
        removePath: buildApiPath("DELETE /series/{series}/benchmarks", { ...owner, query: { name } }),
      }
    : {
        savePath: buildApiPath("POST /projects/{project}/benchmarks", owner),
        checkPath: buildApiPath("POST /projects/{project}/benchmarks/check", owner),
        removePath: buildApiPath("DELETE /projects/{project}/benchmarks", { ...owner, query: { name } }),
      };
}
