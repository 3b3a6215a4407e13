import { basename } from "node:path";
import type { Command } from "commander";
import type { ProbeDetails } from "@/lib/api/schemas/review";
import { formatDiffLine } from "@/lib/diff/lines";
import { formatProbeName, summarizeProbe } from "@/lib/presentation/review";
import { formatStatusSummary } from "@/lib/presentation/summaries";
import { AppError } from "@/lib/util/app-error";
import { formatShortSha } from "@/lib/util/text";
import { parseWholeNumber, readUtf8File, SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { formatIndented, printResult } from "../output/terminal";
import { addRemoveSubcommand } from "./remove-subcommand";

function formatProbeResults(probe: ProbeDetails): string {
  const bases = probe.bases.flatMap(({ commit, output }) => [
    `On the base ${formatShortSha(commit)}:`,
    formatIndented(output),
  ]);
  const crashes = probe.versions.flatMap(({ version, crash }) =>
    crash ? [`Crash on version ${version}:`, formatIndented(crash)] : [],
  );
  const versions = probe.versions.flatMap((outcome) => [
    `Version ${outcome.version}: ${formatStatusSummary(summarizeProbe([outcome], probe.id))}`,
    formatIndented([outcome.message, ...outcome.diff.slice(1).map(formatDiffLine)].filter(Boolean).join("\n")),
  ]);
  return `Probe ${probe.id}: ${formatProbeName(probe)}\n${formatIndented([...crashes, ...bases, ...versions].filter(Boolean).join("\n"))}`;
}

export function addProbeCommands(program: Command): void {
  const probe = program
    .command("probe")
    .description("run a script on the base and on every version, and compare the output");
  probe
    .command("add")
    .description("add a probe, and watch the series")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .argument("[file]", "a .sql, .spec or .sh script")
    .option("--replace", "replace a different script of that name")
    .option("--mail <message-id>", "use an --attachment of this mail instead")
    .option("--attachment <number>", "counted from 1", parseWholeNumber)
    .option("--concern <number>", "show it with this concern", parseWholeNumber)
    .option("--under <mode>", "a mode of the recipe, such as valgrind")
    .action(async (series, file, { under, replace, ...options }) => {
      if (!file === !options.mail) throw new AppError("bad-input", "Pass either a file, or --mail and --attachment.");
      const body = {
        ...options,
        replaces: replace,
        mode: under,
        ...(file && { name: basename(file), source: await readUtf8File(file) }),
      };
      const addedProbe = await requestApi("POST /series/{series}/probes", { series, body });
      printResult(
        addedProbe,
        () => `Probe ${addedProbe.id}: ${formatProbeName(addedProbe)}. \`patchbench wait\` shows its progress.`,
      );
    });
  probe
    .command("list")
    .description("print each probe's output on the base, and how each version differs")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .action(async (series) =>
      printResult(
        await requestApi("GET /series/{series}/probes", { series }),
        (probes) => probes.map(formatProbeResults).join("\n\n") || "No probes.",
      ),
    );
  addRemoveSubcommand(probe, (series, id) =>
    requestApi("DELETE /series/{series}/probes/{probe}", { series, probe: id }),
  );
}
