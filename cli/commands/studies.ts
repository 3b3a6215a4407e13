import { type Command, InvalidArgumentError } from "commander";
import type { ApiRequestBody } from "@/lib/api/client";
import { parseWholeNumber, SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { printResult } from "../output/terminal";
import { addRemoveSubcommand } from "./remove-subcommand";

function collectParams(text: string, previous: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Expected NAME=VALUE.");
  return { ...previous, [name]: value };
}

async function createStudy(series: string, body: ApiRequestBody<"POST /series/{series}/studies">): Promise<void> {
  const study = await requestApi("POST /series/{series}/studies", { series, body });
  printResult(study, ({ id, title }) => `Study ${id}: ${title}. \`patchbench wait\` shows its progress.`);
}

export function addStudyCommands(program: Command): void {
  const study = program.command("study").description("measure a version in more detail");
  const addStudyCommand = (name: string, description: string): Command =>
    study
      .command(name)
      .description(description)
      .argument("<series>", SERIES_ARGUMENT_HELP)
      .option("--version <number>", "the version (default: the newest)", parseWholeNumber)
      .option("--benchmark <name>", "only this benchmark");

  addStudyCommand("prefixes", "measure patch 1 alone, then patches 1 and 2, and so on").action((series, options) =>
    createStudy(series, { kind: "prefixes", ...options }),
  );
  addStudyCommand("versions", "measure a version against any other version")
    .requiredOption("--against <number>", "the other version", parseWholeNumber)
    .action((series, options) => createStudy(series, { kind: "versions", ...options }));
  addStudyCommand("flames", "record flame graphs of a version and its base")
    .option("--param <name=value>", "once for each parameter", collectParams)
    .option("--variant <name>")
    .action((series, { param, ...options }) => createStudy(series, { kind: "flames", params: param, ...options }));
  addRemoveSubcommand(study, (series, id) =>
    requestApi("DELETE /series/{series}/studies/{study}", { series, study: id }),
  );
}
