import type { Command } from "commander";
import type { ClaimsView, ClaimView, PostedResults } from "@/lib/api/schemas/performance";
import { formatPostedValue } from "@/lib/presentation/benchmarks";
import { createSeriesCommandFactory, parseWholeNumber } from "../arguments";
import { requestApi } from "../connection";
import { printResult } from "../output/terminal";

function formatPostedContent({ passage, attachment, figures, tables }: PostedResults): string {
  const lines = [
    ...(passage?.split("\n").map((line) => `> ${line}`) ?? []),
    ...(attachment ? [`Attachment ${attachment.number}: ${attachment.filename ?? "unnamed"}`] : []),
    ...figures.map(formatPostedValue),
    ...tables.map(({ name, problem, columns }) => `${name}: ${problem ?? columns.map(({ name }) => name).join(", ")}`),
  ];
  return lines.map((line) => `\n  ${line}`).join("");
}

function formatClaim(claim: ClaimView): string {
  const { id, version, measure, messageId } = claim;
  return `Claim ${id} on version ${version}${measure ? `, beside ${measure}` : ""}, from ${messageId}${formatPostedContent(claim)}`;
}

function formatClaimList({ claims, offers }: ClaimsView): string {
  const unpinned = offers.map((offer) => `Not pinned, in ${offer.messageId}${formatPostedContent(offer)}`);
  return [...claims.map(formatClaim), ...unpinned].join("\n\n") || "No mail contains results in a recognized format.";
}

export function addClaimCommands(program: Command): void {
  const claim = program.command("claim").description("pin results posted in mail beside the measured results");
  const addSeriesCommand = createSeriesCommandFactory(claim);

  addSeriesCommand("list", "list the claims, and the posted results that could be pinned").action(async (series) =>
    printResult(await requestApi("GET /series/{series}/claims", { series }), formatClaimList),
  );
  addSeriesCommand("add", "pin a passage or an attachment to a version")
    .argument("<mail>", "its Message-ID")
    .option("--passage <text>")
    .option("--attachment <number>", "counted from 1", parseWholeNumber)
    .option("--version <number>", "default: the newest", parseWholeNumber)
    .option("--beside <result>", 'a row of the version table, such as "Bulk insert, key=int"')
    .action(async (series, mail, { beside, ...options }) => {
      const body = { mail, measure: beside, ...options };
      printResult(await requestApi("POST /series/{series}/claims", { series, body }), formatClaim);
    });
  addSeriesCommand("remove", "unpin a claim")
    .argument("<claim>", "the claim ID", parseWholeNumber)
    .action(async (series, id) =>
      printResult(
        await requestApi("DELETE /series/{series}/claims/{claim}", { series, claim: id }),
        () => `Removed claim ${id}.`,
      ),
    );
}
