import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { ProjectSettings } from "@/lib/api/schemas/requests";
import type { ProjectView } from "@/lib/api/schemas/series";
import { BUILT_IN_RECIPE_NAMES } from "@/lib/definitions/built-in-recipes";
import { AppError } from "@/lib/util/app-error";
import { parseWholeNumber, readUtf8File } from "../../arguments";
import { requestApi } from "../../connection";
import { formatTable, printResult } from "../../output/terminal";

async function readRecipeOption(nameOrFile: string): Promise<string> {
  if (BUILT_IN_RECIPE_NAMES.includes(nameOrFile)) return nameOrFile;
  if (existsSync(nameOrFile)) return readUtf8File(nameOrFile);
  throw new AppError(
    "bad-input",
    `Recipe "${nameOrFile}" not found. Pass ${BUILT_IN_RECIPE_NAMES.join(", ")} or a TOML file.`,
  );
}

async function resolveProjectSettings({
  repo,
  recipe,
  topics,
  ...settings
}: ProjectSettings): Promise<ProjectSettings> {
  // As in git, a colon before any slash means a URL. Paths are made absolute, since the server has another working
  // directory.
  const isPath = repo && !/^[^/]+:/.test(repo);
  return {
    ...settings,
    repo: isPath ? resolve(repo) : repo,
    recipe: recipe === undefined ? undefined : await readRecipeOption(recipe),
    topics: topics && (await readUtf8File(topics)),
  };
}

function addProjectOptions(command: Command): Command {
  return command
    .option("--repo <url-or-path>", "its git repository; without one, nothing is built")
    .option("--branch <name>", "the branch that patches are applied to (default: the repository's default branch)")
    .option("--recipe <name-or-file>", `how to build and test it: ${BUILT_IN_RECIPE_NAMES.join(", ")} or a TOML file`)
    .addOption(
      new Option(
        "--test-level <level>",
        "full (default) runs every suite on the newest version; quick runs only those nearest to the change",
      ).choices(["quick", "full"]),
    )
    .option("--topics <file>", "its topics for concerns, and the calls that suggest each (default: PostgreSQL's)")
    .option("--archive <url>", "its public mail archive: postgresql.org, or a public-inbox")
    .option("--commitfest <url>", "its Commitfest application")
    .option("--hackorum <url>", "its Hackorum site")
    .option(
      "--poll-seconds <number>",
      "the minimum interval between polls of a source (default: 300)",
      parseWholeNumber,
    )
    .option("--public", "let anyone read it without an account");
}

function formatProjectList(projects: ProjectView[]): string {
  const rows = projects.map(({ name, repo, branch, recipe, public: isPublic }) => [
    name,
    isPublic ? "public" : "private",
    repo ? `${repo} (${branch})` : "no repository",
    recipe ? `${recipe} recipe` : "no recipe",
  ]);
  return formatTable(rows) || "No projects.";
}

export function addProjectCommands(program: Command): void {
  const project = program.command("project").description("add, change and list projects");

  addProjectOptions(project.command("add <name>").description("add a project")).action(async (name, options) => {
    const body = { name, ...(await resolveProjectSettings(options)) };
    printResult(
      await requestApi("POST /projects", { body }),
      (addedProject) => `Added: ${formatProjectList([addedProject])}`,
    );
  });

  addProjectOptions(project.command("set <name>").description("change a project"))
    .option("--no-public", "make it private")
    .action(async (name, options) => {
      const body = await resolveProjectSettings(options);
      printResult(await requestApi("PATCH /projects/{project}", { project: name, body }), (updatedProject) =>
        formatProjectList([updatedProject]),
      );
    });

  project
    .command("list")
    .description("list the projects")
    .action(async () => printResult(await requestApi("GET /projects"), formatProjectList));
}
