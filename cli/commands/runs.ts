import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { QueuedRunView, RunnersView } from "@/lib/api/schemas/runs";
import { describeRunnerMachine, formatStatusSummary, summarizeRunner } from "@/lib/presentation/summaries";
import { formatCount } from "@/lib/util/text";
import { parseWholeNumber } from "../arguments";
import { requestApi } from "../connection";
import { formatTable, isJsonOutput, printResult } from "../output/terminal";

const LOG_POLL_INTERVAL_MS = 1000;

function formatRunTable(runs: readonly QueuedRunView[]): string {
  return formatTable(
    runs.map(({ id, title, project, series, activity }) => [
      `  ${id}`,
      title,
      `${project} ${series?.id ?? ""}`,
      activity ?? "",
    ]),
  );
}

function formatRunnersAndQueue({ runners, queue, queueLength }: RunnersView): string {
  const lines = runners.flatMap((runner) => [
    `${runner.name}  ${formatStatusSummary(summarizeRunner(runner))}  ${describeRunnerMachine(runner)}`,
    formatRunTable(runner.runs),
  ]);
  return [...lines, `Queue: ${formatCount(queueLength, "run")}`, formatRunTable(queue)].filter(Boolean).join("\n");
}

async function showRunLog(id: number, { follow = false }): Promise<void> {
  for (let printedLog = ""; ; await sleep(LOG_POLL_INTERVAL_MS)) {
    const run = await requestApi("GET /runs/{run}", { run: id });
    // A run that is reassigned to another runner starts a new log.
    if (!isJsonOutput())
      process.stdout.write(run.log.startsWith(printedLog) ? run.log.slice(printedLog.length) : run.log);
    printedLog = run.log;
    if (follow && (run.state === "queued" || run.state === "running")) continue;
    return printResult(run, ({ title, state, failure, rerunError }) =>
      [`${title}: ${state}`, failure, rerunError && `The rerun failed: ${rerunError}`].filter(Boolean).join("\n"),
    );
  }
}

export function addRunCommands(program: Command): void {
  const runs = program.command("run").description("inspect and control builds, tests and benchmarks");
  const addRunCommand = (name: string, description: string): Command =>
    runs.command(name).argument("<run>", "the run ID", parseWholeNumber).description(description);

  runs
    .command("list")
    .description("show each runner, its current runs, and the queue")
    .action(async () => printResult(await requestApi("GET /runners"), formatRunnersAndQueue));
  addRunCommand("log", "print a run's log").option("--follow", "keep printing until the run ends").action(showRunLog);
  addRunCommand("cancel", "stop a run, or remove it from the queue").action(async (id) =>
    printResult(await requestApi("POST /runs/{run}/cancel", { run: id }), () => `Cancelled run ${id}.`),
  );
  addRunCommand("again", "queue a run again; its result stays until a new one replaces it").action(async (id) =>
    printResult(await requestApi("POST /runs/{run}/again", { run: id }), () => `Queued run ${id} again.`),
  );
}
