import type { Command } from "commander";
import type { TriageView } from "@/lib/api/schemas/review";
import { describeTriage } from "@/lib/presentation/review";
import { formatStatusSummary, summarizeBlocker } from "@/lib/presentation/summaries";
import { createSeriesCommandFactory } from "../arguments";
import { requestApi } from "../connection";
import { printResult } from "../output/terminal";
import { resolveVersionArgument, VERSION_ARGUMENT_HELP } from "../version-argument";

const formatTriageStatus = (triage: TriageView): string =>
  describeTriage(triage).join("\n") || "No labels or reviewers.";

export function addTriageCommands(program: Command): void {
  const addSeriesCommand = createSeriesCommandFactory(program);

  addSeriesCommand("label", "add a label to a series")
    .argument("<label>")
    .option("--remove", "remove the label")
    .action(async (series, name, { remove }) => {
      printResult(
        await (remove
          ? requestApi("DELETE /series/{series}/labels/{label}", { series, label: name })
          : requestApi("POST /series/{series}/labels", { series, body: { name } })),
        formatTriageStatus,
      );
    });
  addSeriesCommand("take", "assign yourself to a series as a reviewer")
    .option("--undo", "unassign yourself")
    .action(async (series, { undo }) =>
      printResult(
        await requestApi(`${undo ? "DELETE" : "POST"} /series/{series}/reviewers`, { series }),
        formatTriageStatus,
      ),
    );
  addSeriesCommand("close", "close a series until its next version")
    .option("--reason <text>")
    .option("--undo", "reopen the series")
    .action(async (series, { undo, reason }) =>
      printResult(
        await (undo
          ? requestApi("DELETE /series/{series}/closed", { series })
          : requestApi("POST /series/{series}/closed", { series, body: { reason } })),
        () => (undo ? "Reopened." : "Closed, until its next version."),
      ),
    );
  addSeriesCommand("accept", "accept a blocker of a version, such as uncompiled-files, so that it no longer blocks")
    .argument("<blocker>", "its key, as `show` prints it")
    .option("--version <version>", `${VERSION_ARGUMENT_HELP} (default: the newest)`)
    .option("--undo", "withdraw the acceptance")
    .action(async (series, blocker, { version, undo }) => {
      const { number } = resolveVersionArgument(await requestApi("GET /series/{series}", { series }), version);
      const parameters = { series, version: number };
      printResult(
        await (undo
          ? requestApi("DELETE /series/{series}/versions/{version}/acceptances/{blocker}", { ...parameters, blocker })
          : requestApi("POST /series/{series}/versions/{version}/acceptances", { ...parameters, body: { blocker } })),
        (updatedBlocker) => formatStatusSummary(summarizeBlocker(updatedBlocker)),
      );
    });
  addSeriesCommand("subscribe", "get notifications of a series' versions, failures and commit")
    .option("--undo", "unsubscribe")
    .action(async (series, { undo }) =>
      printResult(await requestApi(`${undo ? "DELETE" : "POST"} /series/{series}/subscribers`, { series }), () =>
        undo ? "Unsubscribed." : "Subscribed.",
      ),
    );
  addSeriesCommand("done", "mark a series as read, and dismiss your current action items for it").action(
    async (series) =>
      printResult(await requestApi("POST /series/{series}/visits", { series, body: { done: true } }), () => "Done."),
  );
}
