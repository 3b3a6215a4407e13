import type { Command } from "commander";
import { parseWholeNumber, SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { isJsonOutput, printResult, printWarning } from "../output/terminal";

export function addReviewCommand(program: Command): void {
  program
    .command("review")
    .description("print a reply for the list, composed of your comments on concerns since your last review")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .option("--version <number>", "default: the newest", parseWholeNumber)
    .option("--summary <markdown>", "the review summary, which opens the reply")
    .option("--trailer <tag...>", "Reviewed-by, Tested-by or Acked-by")
    .option("--no-tests", "leave out the tests and probes")
    .option("--no-benchmarks", "leave out the benchmarks")
    .option("--finish", "publish your drafts, and print a complete mail (.eml)")
    .action(async (series, { finish, trailer, ...options }) => {
      const key = finish ? "POST /series/{series}/reviews" : "POST /series/{series}/reviews/preview";
      const reply = await requestApi(key, { series, body: { ...options, trailers: trailer } });
      const text =
        finish && reply.id !== null && !isJsonOutput()
          ? String(
              await requestApi("GET /series/{series}/reviews/{review}/eml", {
                series,
                review: reply.id,
                isBinaryResponse: true,
              }),
            )
          : reply.text;
      printResult(reply, () => text.trimEnd());
      if (!finish) printWarning("This is a preview. Pass --finish to publish your drafts and print the mail.");
    });
}
