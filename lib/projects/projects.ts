import { type Caller, createNotFoundOrDeniedError, getReadableProjectFilter, requireReader } from "../accounts/roles";
import type { NewProject, ProjectSettings } from "../api/schemas/requests";
import type { ProjectView } from "../api/schemas/series";
import { getDb, type Transaction } from "../db/client";
import { publishEvent } from "../db/events";
import type { Project } from "../db/generated/client";
import { BUILT_IN_RECIPE_NAMES } from "../definitions/built-in-recipes";
import { updateSeriesAndReplan } from "../queue/job-queue";
import { AppError } from "../util/app-error";
import { encryptUrlCredentials } from "../util/secret-encryption";
import { getDefaultSiteUrls } from "./archive-urls";
import { stripUrlCredentials } from "./git-remote";
import { resolveRecipe } from "./recipes";
import { resolveUpstreamBranch } from "./remote-branches";
import { resolveTopics } from "./topics";

type StoredProjectSettings = Omit<Project, "id" | "name" | "tip" | "tipPinnedAt">;

const DEFAULT_PROJECT_SETTINGS: StoredProjectSettings = {
  ...{ repo: null, branch: null, recipe: null, topics: null, isPublic: false, testLevel: "full" },
  ...{ archive: null, commitfest: null, hackorum: null, pollSeconds: 300 },
};

async function resolveProjectSettings(
  current: StoredProjectSettings,
  update: ProjectSettings,
): Promise<StoredProjectSettings> {
  const {
    repo = current.repo,
    recipe = current.recipe,
    archive = current.archive,
    public: isPublic = current.isPublic,
  } = update;
  const defaultUrls = getDefaultSiteUrls(archive);
  const {
    commitfest = current.commitfest ?? defaultUrls.commitfest,
    hackorum = current.hackorum ?? defaultUrls.hackorum,
  } = update;
  const { pollSeconds = current.pollSeconds, topics = current.topics, testLevel = current.testLevel } = update;
  if (topics !== null) resolveTopics(topics);
  if (recipe !== null) resolveRecipe(recipe);
  if (!repo && update.branch)
    throw new AppError("bad-input", "A branch requires a repository. Set the repository (--repo) too.");
  const isUpstreamChanged = repo && (update.repo ?? update.branch);
  const branch = isUpstreamChanged
    ? await resolveUpstreamBranch(repo, update.branch ?? current.branch ?? undefined)
    : current.branch;
  return {
    repo: repo && encryptUrlCredentials(repo),
    branch,
    recipe,
    topics,
    archive,
    commitfest,
    hackorum,
    pollSeconds,
    isPublic,
    testLevel,
  };
}

/** Adds a commits source if the project has a repository, and makes every source due immediately. */
async function scheduleSourcePolls(tx: Transaction, { id: projectId, repo }: Project): Promise<void> {
  if (repo) await tx.source.createMany({ data: { projectId, kind: "commits" }, skipDuplicates: true });
  await tx.source.updateMany({ where: { projectId }, data: { dueAt: new Date() } });
  await publishEvent(tx, "sources");
}

export async function createProject({ name, ...settings }: NewProject): Promise<Project> {
  const data = { name, ...(await resolveProjectSettings(DEFAULT_PROJECT_SETTINGS, settings)) };
  return getDb().$transaction(async (tx) => {
    const [project] = await tx.project.createManyAndReturn({ data, skipDuplicates: true });
    if (!project)
      throw new AppError("conflict", `The project ${name} exists. Change it with \`patchbench project set\`.`);
    await scheduleSourcePolls(tx, project);
    return project;
  });
}

export async function updateProject(project: Project, update: ProjectSettings): Promise<Project> {
  const settings = await resolveProjectSettings(project, update);
  const isRepositoryChanged = stripUrlCredentials(settings.repo ?? "") !== stripUrlCredentials(project.repo ?? "");
  const invalidatesTip = isRepositoryChanged || settings.branch !== project.branch;
  return getDb().$transaction(async (tx) => {
    const where = { projectId: project.id, watched: true };
    // A patch may have failed to apply only because the repository or the branch was wrong.
    if (invalidatesTip) await tx.target.deleteMany({ where: { projectId: project.id, state: { not: "applied" } } });
    await updateSeriesAndReplan(tx, where, { applyError: null });
    const data = { ...settings, ...(invalidatesTip && { tip: null }) };
    const updatedProject = await tx.project.update({ where: { id: project.id }, data });
    await scheduleSourcePolls(tx, updatedProject);
    return updatedProject;
  });
}

export async function loadProject(name: string, caller: Caller): Promise<Project> {
  const project = await getDb().project.findFirst({ where: { name, ...getReadableProjectFilter(caller) } });
  if (!project)
    throw createNotFoundOrDeniedError(caller, `Project "${name}" not found. Add it with \`patchbench project add\`.`);
  return project;
}

/**
 * A mirror contains upstream's branches and every compared ref, so fetching requires the runner or reader role even for
 * a public project.
 */
export async function authorizeProjectFetch(name: string, caller: Caller): Promise<number> {
  if (caller.role !== "runner") requireReader(caller);
  const project = await getDb().project.findUnique({ where: { name } });
  if (!project) throw new AppError("not-found", `Project "${name}" not found.`);
  return project.id;
}

export function loadReadableProjects(caller: Caller): Promise<Project[]> {
  return getDb().project.findMany({ where: getReadableProjectFilter(caller), orderBy: { name: "asc" } });
}

export function toProjectView(project: Project): ProjectView {
  const { name, repo, branch, recipe, topics, testLevel, archive, commitfest, hackorum, pollSeconds, isPublic } =
    project;
  const recipeName = recipe === null || BUILT_IN_RECIPE_NAMES.includes(recipe) ? recipe : "own";
  return {
    name,
    branch,
    testLevel,
    archive,
    commitfest,
    hackorum,
    pollSeconds,
    repo: repo && stripUrlCredentials(repo),
    recipe: recipeName,
    hasOwnTopics: topics !== null,
    public: isPublic,
  };
}
