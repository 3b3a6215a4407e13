import { resolve } from "node:path";
import { stringify } from "smol-toml";
import type { RunView } from "../lib/api/schemas/runs.ts";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import {
  ASSERT_BUILD_PROFILE,
  createUniquePatchMail,
  importAndWaitForBuild,
  measureBotBuildMs,
  type ShellExecutor,
  withServerAndBot,
} from "./support/ci-bot.ts";
import type { BenchServer } from "./support/server.ts";

const BUILD_ROUND_COUNT = 3;

async function compareBuildTimes(
  server: BenchServer,
  shell: ShellExecutor,
  repo: string,
  path: string,
): Promise<Record<string, number>> {
  const rounds: { botMs: number; patchbenchMs: number; queueWaitMs: number }[] = [];
  while (rounds.length < BUILD_ROUND_COUNT) {
    const mail = createUniquePatchMail(repo, path);
    const botMs = await measureBotBuildMs(shell, repo, mail);
    const run = await server.callApi<RunView>(
      `/runs/${(await importAndWaitForBuild(server, "builds", mail)).versions[0]?.build.run}`,
    );
    const queueWaitMs = 1000 * Number(run.waitedSeconds);
    rounds.push({ botMs, queueWaitMs, patchbenchMs: queueWaitMs + 1000 * Number(run.seconds) });
  }
  const getMedianMs = (field: keyof (typeof rounds)[number]): number =>
    Math.round(computeMedian(rounds.map((round) => round[field])));
  const ratio = Number(computeMedian(rounds.map(({ botMs, patchbenchMs }) => botMs / patchbenchMs)).toFixed(1));
  return {
    "bot, ms": getMedianMs("botMs"),
    "queued to built, ms": getMedianMs("patchbenchMs"),
    "times faster": ratio,
    "queued to leased, ms": getMedianMs("queueWaitMs"),
  };
}

export function main([repoPath = "", ...paths]: string[]): Promise<void> {
  const repo = resolve(repoPath);
  return withServerAndBot(async (server, shell) => {
    const recipe = server.writeFile("recipe", stringify({ build: { default: ASSERT_BUILD_PROFILE } }));
    await server.runCliJson("project", "add", "builds", "--repo", repo, "--recipe", recipe);
    await measureBotBuildMs(shell, repo);
    await importAndWaitForBuild(server, "builds", createUniquePatchMail(repo, String(paths[0])));
    for (const path of paths) console.table({ [path]: await compareBuildTimes(server, shell, repo, path) });
  });
}
