import { createReadStream, existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { ensureFirstAdmin } from "@/lib/accounts/users";
import { NewConcern } from "@/lib/api/schemas/review-requests";
import { requireEnvironmentVariable } from "@/lib/config/environment";
import { getDb } from "@/lib/db/client";
import { loadOrCreateSetting, upsertSetting } from "@/lib/db/settings";
import { createIdentityEnv, runGit } from "@/lib/git/commands";
import { createProject } from "@/lib/projects/projects";
import { upsertSeriesBenchmark } from "@/lib/results/benchmarks/series-benchmarks";
import { createConcern } from "@/lib/review/concerns/concerns";
import { upsertProbe } from "@/lib/review/probes/probes";
import { importUpload } from "@/lib/series/ingest/import-mails";
import { loadSeries } from "@/lib/series/queries/load-series";
import { parseToml } from "@/lib/util/validation";

const getExampleDirectory = (): string => join(requireEnvironmentVariable("PATCHBENCH_PACKAGE"), "examples/wordfreq");

async function createExampleRepository(): Promise<string> {
  const source = join(getExampleDirectory(), "source");
  const repo = join(requireEnvironmentVariable("PATCHBENCH_DATA"), "example.git");
  await rm(repo, { recursive: true, force: true });
  await runGit(repo, ["init", "--quiet", "--bare", "--initial-branch=main"]);
  const env = {
    ...createIdentityEnv("Maintainer", "maintainer@example.org", "2026-01-05T09:00:00Z"),
    GIT_WORK_TREE: source,
  };
  await runGit(repo, ["add", "--all"], { env });
  await runGit(repo, ["commit", "--quiet", "--message=Count the words of a text"], { env });
  await upsertSetting("example-repository", repo);
  return repo;
}

/** Loads the example into an empty database. Each step is idempotent, in case startup is interrupted. */
export async function seedExampleProject(): Promise<void> {
  if ((await loadOrCreateSetting("example", (await getDb().project.count()) === 0 ? "wanted" : "settled")) !== "wanted")
    return;
  const directory = getExampleDirectory();
  const readExampleFile = (name: string): Promise<string> => readFile(join(directory, name), "utf8");

  const name = "example";
  const project =
    (await getDb().project.findUnique({ where: { name } })) ??
    (await createProject({
      name,
      public: true,
      repo: await createExampleRepository(),
      recipe: await readExampleFile("recipe.toml"),
    }));
  const imported = await importUpload(project.id, createReadStream(join(directory, "thread.mbox")));
  for (const { id } of imported.series) {
    const series = await loadSeries(id);
    await upsertSeriesBenchmark(series, { source: await readExampleFile("benchmark.toml") });
    const admin = { ...(await ensureFirstAdmin()), role: "admin" } as const;
    const concern =
      (await getDb().concern.findFirst()) ??
      (await createConcern(series, parseToml(NewConcern, await readExampleFile("concern.toml"), "concern"), admin));
    await upsertProbe(
      series,
      { name: "ties.sh", source: await readExampleFile("ties.sh"), concern: concern.id, replaces: true },
      admin,
    );
  }
  await upsertSetting("example", "settled");
}

/**
 * Recreates the example's repository, which is in the data directory and so not in a backup. Its commit is
 * deterministic.
 */
export async function restoreExampleRepository(): Promise<void> {
  const project = await getDb().project.findFirst({ where: { name: "example" } });
  if (
    !project?.repo ||
    existsSync(project.repo) ||
    (await loadOrCreateSetting("example-repository", "")) !== project.repo
  )
    return;
  await getDb().project.update({ where: { id: project.id }, data: { repo: await createExampleRepository() } });
}
