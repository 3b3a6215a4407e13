import type { Command } from "commander";
import { parseWholeNumber, SERIES_ARGUMENT_HELP } from "../arguments";
import { printResult } from "../output/terminal";

export function addRemoveSubcommand(
  parent: Command,
  removeResource: (series: string, id: number) => Promise<unknown>,
): void {
  const resourceName = parent.name();
  parent
    .command("remove")
    .description(`remove a ${resourceName}, and stop its runs`)
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .argument(`<${resourceName}>`, `the ${resourceName} ID`, parseWholeNumber)
    .action(async (series, id) =>
      printResult(await removeResource(series, id), () => `Removed ${resourceName} ${id}.`),
    );
}
