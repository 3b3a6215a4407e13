import { type Command, Option } from "commander";
import type { SavedFilterView } from "@/lib/api/schemas/dashboard";
import type { SeriesFilter } from "@/lib/api/schemas/queries";
import { SEARCH_OPERATORS, SERIES_LIST_VIEWS, SERIES_SORT_KEYS } from "@/lib/api/series-filters";
import { formatFilterName } from "@/lib/presentation/series-list";
import { AppError } from "@/lib/util/app-error";
import { parseWholeNumber } from "../arguments";
import { fetchAllPages, requestApi } from "../connection";
import { formatSeriesList } from "../output/series-list";
import { formatIndented, formatTable, isJsonOutput, printResult, printWarning } from "../output/terminal";

const SEARCH_HELP = `\nA search takes words, "a phrase", -word, a Message-ID, and:\n${formatIndented(formatTable(Object.values(SEARCH_OPERATORS)))}`;

function addFilterOptions(command: Command): Command {
  return command
    .addOption(new Option("--view <view>", "default: all").choices(SERIES_LIST_VIEWS))
    .addOption(new Option("--sort <column>", "default: updated").choices(SERIES_SORT_KEYS))
    .addOption(new Option("--order <order>").choices(["asc", "desc"]))
    .addHelpText("after", SEARCH_HELP);
}

async function showSearchResults(query: SeriesFilter & { limit: number }): Promise<void> {
  const { items, next } = await requestApi("GET /series", { formQuery: query });
  printResult(items, formatSeriesList);
  if (next) printWarning("There are more results. Narrow the search, or raise --limit.");
}

function formatSavedFilters(filters: SavedFilterView[]): string {
  return formatTable(filters.map(({ name, filter }) => [name, formatFilterName(filter)])) || "No saved filters.";
}

function addFilterCommands(filter: Command): void {
  addFilterOptions(filter.command("save <name>").description("save a filter under a name"))
    .option("--replace", "replace another filter of that name")
    .option("--project <name>")
    .option("--search <query>")
    .action(async (name, { replace, ...filter }) =>
      printResult(await requestApi("POST /account/filters", { body: { name, filter, replace } }), formatSavedFilters),
    );
  filter
    .command("list")
    .description("list your filters")
    .action(async () => printResult(await requestApi("GET /account/filters"), formatSavedFilters));
  filter
    .command("show <name>")
    .description("list the series that match a filter")
    .action(async (name) => {
      const savedFilter = (await requestApi("GET /account/filters")).find((candidate) => candidate.name === name);
      if (!savedFilter)
        throw new AppError("not-found", `You have no filter named ${name}. \`patchbench filter list\` shows them.`);
      printResult(await fetchAllPages("GET /series", { formQuery: savedFilter.filter }), formatSeriesList);
    });
  filter
    .command("remove <name>")
    .description("remove a filter")
    .action(async (name) =>
      printResult(await requestApi("DELETE /account/filters", { query: { name } }), () => `Removed ${name}.`),
    );
}

async function showInbox({ all = false, read = false, limit = 30 }): Promise<void> {
  const { items, next } = await requestApi("GET /account/inbox", { formQuery: { unread: !all, limit } });
  printResult(
    items,
    () =>
      items.map(({ date, title, text, url }) => `${date.slice(0, 10)}  ${title}\n  ${text}\n  ${url}`).join("\n") ||
      "No new notifications.",
  );
  if (next) printWarning("There are more notifications. Raise --limit.");
  for (const { id } of read ? items : []) await requestApi("POST /account/inbox/read", { body: { id } });
}

export function addDashboardCommands(program: Command): void {
  addFilterOptions(program.command("list <project>").description("list the series of a project"))
    .option("--search <query>", "list only matching series")
    .action(async (project, filter) => {
      if (isJsonOutput())
        printResult(await fetchAllPages("GET /projects/{project}/series", { project, formQuery: filter }), String);
      else printResult(await fetchAllPages("GET /series", { formQuery: { ...filter, project } }), formatSeriesList);
    });

  addFilterOptions(program.command("search <query...>").description("search every project, and show the matching text"))
    .option("--project <name>")
    .option("--limit <number>", "maximum number of results", parseWholeNumber, 30)
    // Allows negated search terms such as -word.
    .allowUnknownOption()
    .action((words: string[], options) => {
      const unknownOption = words.find((word) => word.startsWith("--"));
      if (unknownOption)
        throw new AppError("bad-input", `Unknown option ${unknownOption}. To search for it, put it in double quotes.`);
      // Restore the quotes that the shell removed from arguments such as from:"First Last".
      const search =
        words.length === 1
          ? words[0]
          : words.map((word) => word.replace(/^(-?(?:\w+:)?)([^"]* [^"]*)$/, '$1"$2"')).join(" ");
      return showSearchResults({ ...options, search });
    });

  program
    .command("todo")
    .description("list the series in which it is your turn")
    .action(async () =>
      printResult(await fetchAllPages("GET /series", { query: { view: "your-turn" } }), (items) =>
        items.length > 0 ? formatSeriesList(items) : "No series needs your action.",
      ),
    );

  program
    .command("inbox")
    .description("print your unread notifications")
    .option("--all", "include read notifications")
    .option("--read", "mark the printed notifications as read")
    .option("--limit <number>", "maximum number of notifications (default: 30)", parseWholeNumber)
    .action(showInbox);

  addFilterCommands(program.command("filter").description("save filters for the dashboard"));
}
