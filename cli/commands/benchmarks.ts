import { type Command, Option } from "commander";
import type { BenchmarkDefinitionView } from "@/lib/api/schemas/performance";
import { describeDurationEstimate } from "@/lib/presentation/benchmarks";
import { AppError } from "@/lib/util/app-error";
import { createSeriesCommandFactory, readUtf8File } from "../arguments";
import { requestApi } from "../connection";
import { formatIndented, isJsonOutput, printResult, printWarning } from "../output/terminal";

const FILE_ARGUMENT_HELP = "a benchmark in TOML; it replaces one of the same name";

function formatBenchmarkDefinitions(definitions: BenchmarkDefinitionView[]): string {
  const sections = definitions.map(({ source, isStanding }) => `${isStanding ? "# Standing\n" : ""}${source.trim()}`);
  return sections.join(`\n\n${"#".repeat(40)}\n\n`) || "No benchmarks.";
}

const REPLACES_OPTION = ["--replaces <name>", "edit or rename this benchmark; a rename keeps its results"] as const;

/** Runs `addBenchmark`, and prints the source of each benchmark from `fetchDefinitions` that it replaced. */
async function withReplacementWarnings<Result>(
  fetchDefinitions: () => Promise<BenchmarkDefinitionView[]>,
  addBenchmark: () => Promise<Result>,
): Promise<Result> {
  const previous = await fetchDefinitions();
  const result = await addBenchmark();
  const sources = new Set((await fetchDefinitions()).map(({ source }) => source));
  for (const { name, source } of previous.filter(({ source }) => !sources.has(source)))
    printWarning(`Replaced the benchmark "${name}". Its previous definition:\n${formatIndented(source.trim())}`);
  return result;
}

function addStandingBenchmarkCommands(bench: Command): void {
  const standing = bench.command("standing").description("benchmarks for each watched series that touches their paths");
  standing
    .command("add")
    .argument("<project>")
    .argument("[file]", FILE_ARGUMENT_HELP)
    .option("--standard", "add the built-in set for PostgreSQL")
    .option(...REPLACES_OPTION)
    .description("add a standing benchmark")
    .action(async (project, file, { standard, replaces }) => {
      if (!file === !standard) throw new AppError("bad-input", "Pass either a file or --standard.");
      const body = standard ? null : { source: await readUtf8File(file), replaces };
      const definitions = await withReplacementWarnings(
        () => requestApi("GET /projects/{project}/benchmarks", { project }),
        () =>
          body
            ? requestApi("POST /projects/{project}/benchmarks", { project, body })
            : requestApi("POST /projects/{project}/benchmarks/standard", { project, body: {} }),
      );
      printResult(definitions, () => `Standing: ${definitions.map(({ name }) => name).join("; ")}`);
    });
  standing
    .command("list <project>")
    .description("print the standing benchmarks")
    .action(async (project) =>
      printResult(await requestApi("GET /projects/{project}/benchmarks", { project }), formatBenchmarkDefinitions),
    );
  standing
    .command("remove <project> <name>")
    .description("remove a standing benchmark")
    .action(async (project, name) => {
      printResult(
        await requestApi("DELETE /projects/{project}/benchmarks", { project, query: { name } }),
        () => `Removed: ${name}`,
      );
    });
}

export function addBenchmarkCommands(program: Command): void {
  const bench = program.command("bench").description("add benchmarks, and export their results");
  const addSeriesCommand = createSeriesCommandFactory(bench);

  addSeriesCommand("add", "measure the base and every version")
    .argument("<file>", FILE_ARGUMENT_HELP)
    .option(...REPLACES_OPTION)
    .action(async (series, file, { replaces }) => {
      const body = { source: await readUtf8File(file), replaces };
      printResult(
        await withReplacementWarnings(
          () => requestApi("GET /series/{series}/benchmarks", { series }),
          () => requestApi("POST /series/{series}/benchmarks", { series, body }),
        ),
        ({ name, estimate }) => `Measuring: ${name}\n${describeDurationEstimate(estimate)}`,
      );
    });
  addSeriesCommand("list", "print the benchmarks of a series").action(async (series) =>
    printResult(await requestApi("GET /series/{series}/benchmarks", { series }), formatBenchmarkDefinitions),
  );
  addSeriesCommand("remove", "remove a benchmark from a series")
    .argument("<name>")
    .action(async (series, name) => {
      printResult(
        await requestApi("DELETE /series/{series}/benchmarks", { series, query: { name } }),
        () => `Removed: ${name}`,
      );
    });
  addSeriesCommand("draft", "print a draft benchmark from the SQL in a mail")
    .argument("<mail>", "its Message-ID")
    .action(async (series, mail) => {
      const draft = await requestApi("GET /series/{series}/benchmarks/draft", { series, query: { mail } });
      printResult(draft, ({ source }) => source.trimEnd());
    });
  addSeriesCommand("export", "print results as a table for a mail, or with every sample")
    .argument("[name]", "a benchmark (default: all)")
    .addOption(new Option("--format <format>").choices(["text", "csv", "json"]).default("text"))
    .action(async (series, name, options) => {
      const format = isJsonOutput() ? "json" : options.format;
      const query = { format, name: name || undefined };
      const text = String(await requestApi("GET /series/{series}/results", { series, query, isBinaryResponse: true }));
      printResult(
        format === "json" ? JSON.parse(text) : text,
        () => text.trimEnd() || "Nothing has been measured yet.",
      );
    });
  addStandingBenchmarkCommands(bench);
}
