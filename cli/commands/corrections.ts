import type { Command } from "commander";
import type { NewCorrection } from "@/lib/api/schemas/requests";
import type { CorrectionView } from "@/lib/api/schemas/series";
import { collectWholeNumbers, createSeriesCommandFactory, parseWholeNumber, SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { formatSeriesDetails } from "../output/series-details";
import { formatTable, printResult } from "../output/terminal";

const PATCHES_ARGUMENT_HELP = "patch IDs, as printed by `show --json`";

async function postCorrection(series: string, body: NewCorrection): Promise<void> {
  printResult(await requestApi("POST /series/{series}/corrections", { series, body }), formatSeriesDetails);
}

function formatCorrectionList(corrections: CorrectionView[]): string {
  const rows = corrections.map(({ id, date, by, summary }) => [String(id), date.slice(0, 10), by, summary]);
  return formatTable(rows) || "No corrections.";
}

export function addCorrectionCommands(program: Command): void {
  const correct = program.command("correct").description("correct how a thread was parsed into series and versions");
  const addSeriesCommand = createSeriesCommandFactory(correct);

  for (const kind of ["version", "side-patch"] as const) {
    addSeriesCommand(kind, `mark these patches as a ${kind.replace("-", " ")}`)
      .argument("<patch...>", PATCHES_ARGUMENT_HELP, collectWholeNumbers)
      .action((series, patches) => postCorrection(series, { kind, patches }));
  }
  addSeriesCommand("order", "put the patches of a version in this order")
    .argument("<version>", "the version number", parseWholeNumber)
    .argument("<patch...>", PATCHES_ARGUMENT_HELP, collectWholeNumbers)
    .action((series, version, patches) => postCorrection(series, { kind: "order", version, patches }));
  addSeriesCommand("base", "apply a version to this commit")
    .argument("<version>", "the version number", parseWholeNumber)
    .argument("<commit>", "a commit, branch or tag of the project's repository")
    .action((series, version, base) => postCorrection(series, { kind: "base", version, base }));
  addSeriesCommand("merge", "merge two series")
    .argument("<other>", SERIES_ARGUMENT_HELP)
    .action((series, other) => postCorrection(series, { kind: "merge", series: other }));
  addSeriesCommand("split", "split a mail and its replies into a new series")
    .argument("<message-id>")
    .action((series, mail) => postCorrection(series, { kind: "split", mail }));
  addSeriesCommand("list", "list the corrections of a series").action(async (series) =>
    printResult(await requestApi("GET /series/{series}/corrections", { series }), formatCorrectionList),
  );
  addSeriesCommand("undo", "undo a correction")
    .argument("<correction>", "the correction ID", parseWholeNumber)
    .action(async (series, id) =>
      printResult(
        await requestApi("DELETE /series/{series}/corrections/{correction}", { series, correction: id }),
        formatSeriesDetails,
      ),
    );
}
