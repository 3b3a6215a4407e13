import type { Command } from "commander";
import type { ApiRequestBody } from "@/lib/api/client";
import type { ConcernView } from "@/lib/api/schemas/review";
import { formatDiffLine } from "@/lib/diff/lines";
import { describeConcernEvent, describeConcernLocation, summarizeConcernState } from "@/lib/presentation/review";
import { formatCount } from "@/lib/util/text";
import { createSeriesCommandFactory, parseWholeNumber } from "../arguments";
import { requestApi } from "../connection";
import { formatIndented, printResult } from "../output/terminal";

function formatConcernHeadline(concern: ConcernView): string {
  const { id, title, topic, weight } = concern;
  return `Concern ${id} (${[summarizeConcernState(concern).text, weight, topic].filter(Boolean).join("; ")}): ${title}`;
}

function formatConcern(concern: ConcernView): string {
  const { anchor, history, places } = concern;
  const eventLines = history.flatMap((event, index) => [
    `${event.by} ${describeConcernEvent(event, index === 0)} on version ${event.version}${event.mail ? `, citing ${event.mail}` : ""}${event.isDraft ? " (draft)" : ""}`,
    formatIndented(event.note),
  ]);
  const locationLines = places.flatMap((location) => [
    `Version ${location.version}: ${describeConcernLocation(location)}${location.change === "same" ? "" : `, ${location.change}`}`,
    formatIndented(location.diff.slice(1).map(formatDiffLine).join("\n")),
  ]);
  const subject = anchor.test ?? anchor.measure ?? anchor.passage?.replace(/^/gm, "> ");
  return [
    formatConcernHeadline(concern),
    formatIndented([subject, ...eventLines, ...locationLines].filter(Boolean).join("\n")),
  ].join("\n");
}

async function postConcernEvent(
  series: string,
  id: number,
  body: ApiRequestBody<"POST /series/{series}/concerns/{concern}/history">,
): Promise<void> {
  printResult(
    await requestApi("POST /series/{series}/concerns/{concern}/history", { series, concern: id, body }),
    formatConcernHeadline,
  );
}

export function addConcernCommands(program: Command): void {
  const concern = program.command("concern").description("raise, reply to and verify concerns");
  const addSeriesCommand = createSeriesCommandFactory(concern);
  const addConcernCommand = (name: string, description: string): Command =>
    addSeriesCommand(name, description).argument("<concern>", "the concern ID", parseWholeNumber);
  const addEventOptions = (command: Command): Command =>
    command
      .option(
        "--version <number>",
        "the version that this applies to (default: the newest, or the mail's)",
        parseWholeNumber,
      )
      .option("--mail <message-id>", "cite this mail")
      .option("--draft", "show it only to you, until you publish it or finish a review");

  addSeriesCommand("add", "raise a concern")
    .requiredOption("--title <text>")
    .option("--topic <text>", 'such as "snapshot semantics" or "locking"')
    .option("--weight <weight>", "blocking, question (the default) or nit")
    .option("--note <markdown>")
    .option("--draft", "show it only to you, until you publish it or finish a review")
    .option("--version <number>", "default: the newest", parseWholeNumber)
    .option("--patch <number>", "on this patch; --line then refers to the file after it", parseWholeNumber)
    .option("--path <path>")
    .option("--line <number>", "the line number after the whole version is applied", parseWholeNumber)
    .option("--end-line <number>", "the last of several lines", parseWholeNumber)
    .option("--symbol <name>", "on a function")
    .option("--test <name>", "on a test, as SUITE/TEST")
    .option("--result <name>", "on a benchmark's result, named as in `show`")
    .option("--mail <message-id>", "on a --passage of this mail")
    .option("--passage <text>")
    .action(async (series, { result, ...options }) => {
      const body = { ...options, measure: result };
      printResult(await requestApi("POST /series/{series}/concerns", { series, body }), formatConcern);
    });
  addSeriesCommand("list", "print the concerns, with their history and their location in each version").action(
    async (series) =>
      printResult(
        await requestApi("GET /series/{series}/concerns", { series }),
        (concerns) => concerns.map(formatConcern).join("\n\n") || "No concerns.",
      ),
  );
  addEventOptions(addConcernCommand("set", "change the state of a concern"))
    .argument("<state>", "open, addressed, verified, deferred or withdrawn")
    .option("--note <markdown>")
    .action((series, id, state, options) => postConcernEvent(series, id, { state, ...options }));
  addEventOptions(addConcernCommand("reply", "reply to a concern"))
    .argument("<markdown>")
    .action((series, id, note, options) => postConcernEvent(series, id, { note, ...options }));
  addConcernCommand("edit", "change a concern's title, topic or weight")
    .option("--title <text>")
    .option("--topic <text>")
    .option("--weight <weight>")
    .action(async (series, id, body) =>
      printResult(
        await requestApi("PATCH /series/{series}/concerns/{concern}", { series, concern: id, body }),
        formatConcernHeadline,
      ),
    );
  addSeriesCommand("publish", "publish your drafts").action(async (series) =>
    printResult(
      await requestApi("POST /series/{series}/drafts/publish", { series }),
      ({ published }) => `Published ${formatCount(published, "draft")}.`,
    ),
  );
}
