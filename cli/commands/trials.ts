import type { Command } from "commander";
import { collectWholeNumbers, parseWholeNumber, SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { printResult } from "../output/terminal";
import { addRemoveSubcommand } from "./remove-subcommand";

export function addTrialCommands(program: Command): void {
  const trial = program.command("trial").description("test a version with other patches, modes or suites");
  trial
    .command("add")
    .description("add a trial, and watch the series")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .option("--version <number>", "the version (default: the newest)", parseWholeNumber)
    .option("--side-patch <id...>", "apply these side patches on top; `show` prints their IDs", collectWholeNumbers)
    .option("--on <series>", "apply the newest version of this series first")
    .option("--branch <name>", "use the version's patches for this branch")
    .option("--under <mode>", "a mode of the recipe; for PostgreSQL: sanitizers, valgrind or debug_discard_caches")
    .option("--all-suites", "run every suite, not only those that the version affects")
    .option("--only <name...>", "run only these suites, or tests as SUITE/TEST")
    .action(async (series, { sidePatch, under, ...options }) => {
      const body = { ...options, sidePatches: sidePatch, mode: under };
      const addedTrial = await requestApi("POST /series/{series}/trials", { series, body });
      printResult(addedTrial, ({ id, title }) => `Trial ${id}: ${title}. \`patchbench wait\` shows its progress.`);
    });
  addRemoveSubcommand(trial, (series, id) =>
    requestApi("DELETE /series/{series}/trials/{trial}", { series, trial: id }),
  );
}
