import type { NewSource } from "../api/schemas/requests";
import type { SourceView } from "../api/schemas/series";
import { DAY_MS } from "../config/limits";
import { getDb } from "../db/client";
import { publishEvent } from "../db/events";
import type { Project, Source, SourceKind } from "../db/generated/client";
import { stripUrlCredentials } from "../projects/git-remote";
import { AppError } from "../util/app-error";
import { encryptSecret } from "../util/secret-encryption";
import { requireProjectArchive } from "./archive";

export type SourceWithProject = Source & { project: Project };

const DEFAULT_BACKFILL_MS = 30 * DAY_MS;

function requireSourceUrl(project: Project, { kind }: NewSource): void {
  if (kind === "imap") return;
  if (requireProjectArchive(project).kind !== "public-inbox" && kind === "archive") {
    throw new AppError("bad-input", "Only a public-inbox archive can be followed directly. Follow this list by IMAP.");
  }
  if (kind === "commitfest" && !project.commitfest) {
    throw new AppError(
      "bad-input",
      `${project.name} has no Commitfest URL. Run \`patchbench project set ${project.name} --commitfest URL\` first.`,
    );
  }
}

export async function loadSourceViews({ id, archive, commitfest, repo }: Project): Promise<SourceView[]> {
  const urlsByKind = { archive, commitfest, imap: null, commits: repo && stripUrlCredentials(repo) };
  const sources = await getDb().source.findMany({ where: { projectId: id }, orderBy: { kind: "asc" } });
  return sources.map(({ kind, url, watch, checkedAt, error }) => ({
    kind,
    url: url ?? urlsByKind[kind] ?? "",
    watch,
    checkedAt: checkedAt?.toISOString() ?? null,
    problem: error,
  }));
}

/** Follows `source`, replacing the project's existing source of the same kind. */
export async function followSource(project: Project, source: NewSource): Promise<void> {
  requireSourceUrl(project, source);
  const where = { projectId: project.id, kind: source.kind };
  const since = source.kind === "archive" && new Date(source.since ?? Date.now() - DEFAULT_BACKFILL_MS);
  const credentials = source.kind === "imap" && { url: source.url, password: encryptSecret(source.password) };
  await getDb().$transaction(async (tx) => {
    await tx.source.deleteMany({ where });
    await tx.source.create({
      data: { ...where, ...credentials, watch: source.watch, cursor: since ? since.toISOString() : null },
    });
    await publishEvent(tx, "sources");
  });
}

export async function unfollowSource({ id, name }: Project, kind: string): Promise<void> {
  const kinds = (["archive", "imap", "commitfest"] satisfies SourceKind[]).filter((validKind) => validKind === kind);
  const { count } = await getDb().source.deleteMany({ where: { projectId: id, kind: { in: kinds } } });
  if (count === 0)
    throw new AppError(
      "not-found",
      `${name} does not follow ${kind}. The source kinds are archive, imap and commitfest.`,
    );
  await publishEvent(getDb(), "sources");
}

export async function saveSourceCursor({ id, url }: Source, cursor: string): Promise<void> {
  await getDb().source.updateMany({
    where: { id, url },
    data: { cursor, checkedAt: new Date(), readAt: new Date(), error: null },
  });
}

/** Makes every source and watched series of the project due for polling now. */
export async function scheduleProjectPoll({ id: projectId }: Project): Promise<void> {
  await getDb().source.updateMany({ where: { projectId }, data: { dueAt: new Date() } });
  await getDb().series.updateMany({ where: { projectId, watched: true }, data: { polledAt: null } });
  await publishEvent(getDb(), "sources");
}
