import type { Command } from "commander";
import { AppError } from "@/lib/util/app-error";
import { formatCount } from "@/lib/util/text";
import { createSeriesCommandFactory, parseWholeNumber } from "../arguments";
import { requestApi } from "../connection";
import { formatSeriesDetails } from "../output/series-details";
import { printResult, showProgress } from "../output/terminal";

const LONG_POLL_SECONDS = 25;

async function showSeries(series: string): Promise<void> {
  printResult(await requestApi("GET /series/{series}", { series }), formatSeriesDetails);
}

async function waitForSeries(series: string, { timeout = Number.POSITIVE_INFINITY }): Promise<void> {
  const deadline = Date.now() + timeout * 1000;
  for (let lastSummary = ""; ; ) {
    const waitSeconds = Math.min(LONG_POLL_SECONDS, Math.max(0, deadline - Date.now()) / 1000);
    const { finished, summary } = await requestApi("GET /series/{series}/progress", {
      series,
      query: { seen: lastSummary, wait: waitSeconds },
    });
    if (finished) return showSeries(series);
    showProgress(summary);
    lastSummary = summary;
    if (Date.now() >= deadline)
      throw new AppError(
        "failed",
        `Not finished after ${timeout} s. The runs continue on the server. Run \`patchbench wait\` again to keep waiting.`,
      );
  }
}

export function addSeriesCommands(program: Command): void {
  const addSeriesCommand = createSeriesCommandFactory(program);

  program
    .command("compare")
    .argument("<project>")
    .argument("<base>", "a branch, a tag or a commit")
    .argument("<refs...>", "each becomes a version")
    .description("make a watched series of git refs, without any mail")
    .action(async (project, base, refs) => {
      printResult(
        await requestApi("POST /projects/{project}/comparisons", { project, body: { base, refs } }),
        formatSeriesDetails,
      );
    });

  addSeriesCommand("show", "show the version table of a series").action(showSeries);

  addSeriesCommand("watch", "build, test and measure the versions of a series, now and as they arrive").action(
    async (series) => {
      printResult(
        await requestApi("POST /series/{series}/watch", { series }),
        ({ url, progress }) => `Watching ${url}\n${progress.summary}`,
      );
    },
  );

  addSeriesCommand("wait", "show progress until a series has no pending work")
    .option("--timeout <seconds>", "exit with status 1 after this many seconds", parseWholeNumber)
    .action(waitForSeries);

  addSeriesCommand("retry", "retry the runs that ended in an error").action(async (series) => {
    printResult(
      await requestApi("POST /series/{series}/retry", { series }),
      ({ runs }) => `Retrying ${formatCount(runs, "run")}.`,
    );
  });
}
