import type { Command } from "commander";
import type { VersionView } from "@/lib/api/schemas/series";
import { formatDiffLine, splitIntoHunks } from "@/lib/diff/lines";
import type { ChangesView, DiffLine, FileDiffView } from "@/lib/diff/schemas";
import { describePatchPair } from "@/lib/presentation/review";
import { formatPatchTitle } from "@/lib/presentation/summaries";
import { SERIES_ARGUMENT_HELP } from "../arguments";
import { requestApi } from "../connection";
import { highlightDiff } from "../output/color";
import { formatTable, printResult } from "../output/terminal";
import { resolveVersionArgument, VERSION_ARGUMENT_HELP } from "../version-argument";

function formatHunk(hunk: DiffLine[]): string[] {
  const lines = hunk.filter(({ kind }) => kind !== "hunk");
  const formatRange = (side: "oldNumber" | "newNumber"): string => {
    const numbers = lines.flatMap((line) => line[side] ?? []);
    return `${numbers[0] ?? 0},${numbers.length}`;
  };
  const heading = hunk[0]?.kind === "hunk" ? hunk[0].text : "";
  return [
    `@@ -${formatRange("oldNumber")} +${formatRange("newNumber")} @@ ${heading}`.trimEnd(),
    ...lines.map(formatDiffLine),
  ];
}

function formatFileDiff({ path, status, lines }: FileDiffView): string {
  const notes = [status, !lines && "too long to show: fetch the versions with git"]
    .filter(Boolean)
    .map((note) => `# ${path}: ${note}`);
  return [...notes, `--- a/${path}`, `+++ b/${path}`, ...splitIntoHunks(lines ?? []).flatMap(formatHunk)].join("\n");
}

function formatPatchPairs({ pairs }: ChangesView, before: VersionView, after: VersionView): string[] {
  return pairs.flatMap((pair) => {
    const titles =
      pair.after.length > 0
        ? pair.after.map((patchNumber) => formatPatchTitle(after, patchNumber))
        : pair.before.map((patchNumber) => formatPatchTitle(before, patchNumber));
    return [
      `# ${titles.join("; ")}: ${describePatchPair(pair)}`,
      ...pair.message.slice(1).map((line) => `#   ${formatDiffLine(line)}`),
    ];
  });
}

async function showDiff(
  reference: string,
  beforeArgument: string,
  afterArgument: string | undefined,
  { stat = false },
): Promise<void> {
  const series = await requestApi("GET /series/{series}", { series: reference });
  const [before, after] = [
    resolveVersionArgument(series, beforeArgument),
    resolveVersionArgument(series, afterArgument),
  ];
  const fetchChanges = (file?: string): Promise<ChangesView> =>
    requestApi("GET /series/{series}/versions/{version}/changes", {
      series: series.id,
      version: after.number,
      query: { against: before.number, file },
    });
  const changes = await fetchChanges();
  if (before === after) Object.assign(changes, { pairs: [], files: [] });
  // A response is limited in lines, so fetch each omitted file separately.
  for (const file of changes.files.filter(({ lines, fitsAlone }) => !lines && fitsAlone && !stat))
    file.lines = (await fetchChanges(file.path)).files.find(({ path }) => path === file.path)?.lines ?? null;
  const fileSections = stat
    ? [formatTable(changes.files.map(({ path, added, removed }) => [` ${path}`, `+${added}`, `−${removed}`]))]
    : changes.files.map(formatFileDiff);
  const textComparisonNote = [before, after].some(({ apply }) => apply.state !== "applied")
    ? ["# They are not both applied, so their patches are compared as text."]
    : [];
  printResult(
    changes,
    () =>
      [
        ...textComparisonNote,
        ...formatPatchPairs(changes, before, after),
        ...(changes.files.length > 0 ? fileSections : ["# No file differs."]),
      ].join("\n"),
    highlightDiff,
  );
}

export function addDiffCommand(program: Command): void {
  program
    .command("diff")
    .description("print what changed between two versions, excluding changes from a rebase")
    .argument("<series>", SERIES_ARGUMENT_HELP)
    .argument("<a>", `the earlier version: ${VERSION_ARGUMENT_HELP}`)
    .argument("[b]", "the later version (default: the newest)")
    .option("--stat", "print only the line counts of each file")
    .action(showDiff);
}
