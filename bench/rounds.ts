// usage: npm run bench -- rounds POSTGRES_REPO BENCHMARK...
// Measures the fraction of round time spent on samples and their warm-ups, using the `postgres` recipe's build.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import type { RunView } from "../lib/api/schemas/runs.ts";
import type { SeriesView } from "../lib/api/schemas/series.ts";
import { createPatchMail } from "./support/mbox.ts";
import { importMbox, startServer } from "./support/server.ts";

const POSTGRES_RECIPE = parse(readFileSync(join(import.meta.dirname, "../workers/recipes/postgres.toml"), "utf8"));

export async function main([repo = "", ...files]: string[]): Promise<void> {
  const server = await startServer({ hasRunner: true });
  try {
    const recipe = server.writeFile("recipe", stringify({ build: POSTGRES_RECIPE.build }));
    await server.runCliJson("project", "add", "rounds", "--repo", resolve(repo), "--recipe", recipe);
    const mail = createPatchMail("rounds", "COPYRIGHT", "PostgreSQL Database Management System", "");
    const id = String((await importMbox(server, "rounds", mail))[0]);
    for (const file of files) {
      await server.runCliJson("bench", "add", id, file);
      const lastResult = (await server.runCliJson<SeriesView>("wait", id)).versions[0]?.benchmarks.at(-1);
      const { result } = await server.callApi<RunView>(`/runs/${lastResult?.run}`);
      if (result?.kind !== "benchmark" || lastResult?.verdict === "error")
        throw new Error(`${file}: ${lastResult?.message}`);
      const { samples, seconds, usefulSeconds } = result.spent;
      const row = {
        samples,
        "with warm-up, ms": Math.round((1000 * usefulSeconds) / samples),
        "overhead, ms": Math.round((1000 * (seconds - usefulSeconds)) / samples),
        "useful, %": Math.round((100 * usefulSeconds) / seconds),
      };
      console.table({ [file]: row });
    }
  } finally {
    await server.stop();
  }
}
