import type { Command } from "commander";
import type { ApiRequestBody } from "@/lib/api/client";
import type { SourceView } from "@/lib/api/schemas/series";
import { formatStatusSummary, summarizeSource } from "@/lib/presentation/summaries";
import { AppError } from "@/lib/util/app-error";
import { formatCount } from "@/lib/util/text";
import { requestApi } from "../connection";
import { formatTable, printResult } from "../output/terminal";

function formatMailSources(sources: SourceView[]): string {
  const rows = sources.map((source) => [source.kind, source.url, formatStatusSummary(summarizeSource(source))]);
  return formatTable(rows) || "The project follows no sources.";
}

function parseSourceArgument(name: string): ApiRequestBody<"POST /projects/{project}/sources"> {
  if (name === "archive" || name === "commitfest") return { kind: name };
  if (!/^imaps?:/.test(name)) {
    throw new AppError(
      "bad-input",
      "Unknown source. Pass archive, commitfest, or a mailbox such as imaps://user@host/INBOX.",
    );
  }
  const password = process.env.PATCHBENCH_IMAP_PASSWORD;
  if (!password) throw new AppError("bad-input", "Set PATCHBENCH_IMAP_PASSWORD to the password of the mailbox.");
  return { kind: "imap", url: name, password };
}

export function addMailCommands(program: Command): void {
  program
    .command("follow <project>")
    .argument("<source>", "archive, commitfest, or imaps://user@host/INBOX with PATCHBENCH_IMAP_PASSWORD set")
    .description("keep importing a whole list, or the threads of the Commitfest")
    .option("--watch", "build, test and measure the live series imported from it")
    .option("--since <date>", "for archive: start on this day (default: 30 days ago)")
    .action(async (project, source, options) => {
      const body = { ...parseSourceArgument(source), ...options };
      printResult(await requestApi("POST /projects/{project}/sources", { project, body }), formatMailSources);
    });

  program
    .command("unfollow <project>")
    .argument("<kind>", "archive, commitfest or imap")
    .description("stop following a source")
    .action(async (project, kind) =>
      printResult(
        await requestApi("DELETE /projects/{project}/sources/{kind}", { project, kind }),
        () => `No longer following ${kind}.`,
      ),
    );

  program
    .command("sources <project>")
    .description("list the sources that a project follows, with their status")
    .action(async (project) =>
      printResult(await requestApi("GET /projects/{project}/sources", { project }), formatMailSources),
    );

  program
    .command("poll <project>")
    .description("poll a project's sources and watched threads now")
    .action(async (project) =>
      printResult(await requestApi("POST /projects/{project}/poll", { project }), () => "Polling now."),
    );

  program
    .command("derive <project>")
    .description("reparse a project's stored mail and rebuild its series; corrections are kept")
    .action(async (project) => {
      const result = await requestApi("POST /projects/{project}/derive", { project });
      printResult(result, ({ mails }) => `Reparsed ${formatCount(mails, "mail")}.`);
    });

  program
    .command("remove <project> <message-id>")
    .description("remove a mail permanently; importing it again does not restore it")
    .action(async (project, messageId) =>
      printResult(
        await requestApi("DELETE /projects/{project}/mail/{mail}", { project, mail: messageId }),
        () => `Removed ${messageId} permanently.`,
      ),
    );
}
