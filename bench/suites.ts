import { resolve } from "node:path";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import {
  createUniquePatchMail,
  importAndWaitForBuild,
  measureBotBuildMs,
  type ShellExecutor,
  withServerAndBot,
} from "./support/ci-bot.ts";
import type { BenchServer } from "./support/server.ts";
import { measureDurationMs } from "./support/timing.ts";

async function compareSuiteTimes(
  server: BenchServer,
  shell: ShellExecutor,
  mail: string,
  roundCount: number,
): Promise<Record<string, number>[]> {
  const { id, versions } = await importAndWaitForBuild(server, "tests", mail);
  const versionRunIds = versions[0]?.tests.suites.flatMap(({ run }) => run ?? []) ?? [];
  await shell("ninja -C tree/build testprep");
  const rounds: Record<string, number>[] = [];
  while (rounds.length < roundCount) {
    const mesonMs = await measureDurationMs(() =>
      shell("meson test -C tree/build --no-rebuild --suite setup --suite regress --suite isolation"),
    );
    const patchbenchMs = await measureDurationMs(async () => {
      for (const runId of versionRunIds) await server.callApi(`/runs/${runId}/again`, {});
      await server.runCliJson("wait", String(id));
    });
    rounds.push({
      "meson test, ms": Math.round(mesonMs),
      "queued to result, ms": Math.round(patchbenchMs),
      ratio: Number((patchbenchMs / mesonMs).toFixed(2)),
    });
  }
  return rounds;
}

export function main([repoPath = "", path = "", roundCount = ""]: string[]): Promise<void> {
  const repo = resolve(repoPath);
  return withServerAndBot(async (server, shell) => {
    await server.runCliJson("project", "add", "tests", "--repo", repo, "--recipe", "postgres", "--test-level", "quick");
    await measureBotBuildMs(shell, repo);
    const rounds = await compareSuiteTimes(server, shell, createUniquePatchMail(repo, path), Number(roundCount));
    console.table(rounds);
    console.log(`Median ratio: ${computeMedian(rounds.map(({ ratio = 0 }) => ratio))}`);
  });
}
