import type { AuthenticatedUser } from "../accounts/roles";
import type { NewRefComparison } from "../api/schemas/requests";
import { LIMITS } from "../config/limits";
import { getDb, type Transaction } from "../db/client";
import type { Project } from "../db/generated/client";
import { createComparisonBundle } from "../git/bundle";
import { createTargetRefs, getMirrorDirectory, runGit } from "../git/commands";
import { fetchLatestTip, withMirrorLock } from "../git/mirror";
import { fetchNamedCommits, type NamedCommit } from "../git/resolve-revisions";
import { composePatchMail, type DiffAttachment, encodeMimeWord } from "../mail/mime/compose-mail";
import { SYNTHETIC_DOMAIN } from "../mail/mime/headers";
import { type ParsedMail, parseMail } from "../mail/parse-mail";
import type { ComparedRef } from "../series/derive/types";
import { withMailLock } from "../series/ingest/mail-lock";
import { storeMails } from "../series/ingest/store-mails";
import { rebuildSeries } from "../series/ingest/store-versions";
import { watchSeries } from "../series/watch-series";
import { AppError } from "../util/app-error";
import { hashJson } from "../util/hash";

const MAX_DIFF_BYTES = LIMITS.mailBytes / 2;

interface PreparedRef {
  mail: ParsedMail;
  ref: ComparedRef;
  /** Null if the mail is already stored, or if the ref requires no bundle. */
  bundleData: Uint8Array<ArrayBuffer> | null;
}

/** Returns null as soon as the output exceeds `maxBytes`. */
async function readDiffWithinLimit(gitDir: string, args: string[], maxBytes = MAX_DIFF_BYTES): Promise<Buffer | null> {
  try {
    return Buffer.from(`${await runGit(gitDir, args, { maxBytes })}\n`, "latin1");
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/**
 * Yields representations of `base`..`head` as patches, best first: one patch per commit, then a single diff. Yields
 * nothing if the change is too large.
 */
async function* generatePatchSetCandidates(
  gitDir: string,
  base: string,
  head: string,
): AsyncGenerator<[commits: string[], DiffAttachment[]]> {
  const changedPaths = await runGit(gitDir, ["diff-tree", "-r", "-z", "--name-only", base, head]);
  if ((changedPaths.match(/\0/g)?.length ?? 0) <= LIMITS.filesPerRef) {
    const log = await runGit(gitDir, [
      "log",
      `-${LIMITS.commitsPerRef}`,
      "--reverse",
      "--format=%P %H %f",
      `${base}..${head}`,
    ]);
    const logEntries = log.split("\n").map((line) => line.split(" "));
    if (
      logEntries.every((fields, index) => fields.length === 3 && fields[0] === (logEntries[index - 1]?.[1] ?? base))
    ) {
      const diffs: DiffAttachment[] = [];
      for (const [, commit = "", slug = ""] of logEntries) {
        const name = `${String(diffs.length + 1).padStart(4, "0")}-${slug.slice(0, 50)}.patch`;
        const remainingBytes = diffs.reduce((remaining, { bytes }) => remaining - bytes.length, MAX_DIFF_BYTES);
        const bytes = await readDiffWithinLimit(
          gitDir,
          ["format-patch", "-1", "--stdout", commit],
          Math.max(1, remainingBytes),
        );
        if (!bytes) break;
        diffs.push({ name, bytes });
      }
      if (diffs.length === logEntries.length) yield [logEntries.map(([, commit = ""]) => commit), diffs];
    }
    const bytes = await readDiffWithinLimit(gitDir, ["diff-tree", "-p", "--binary", base, head]);
    if (bytes) yield [[head], [{ name: "changes.diff", bytes }]];
  }
}

/** Everything that users add to a version references its mail, so each compared ref gets a synthetic mail. */
async function createRefMail(
  gitDir: string,
  base: NamedCommit,
  head: NamedCommit,
  headers: string[],
): Promise<[ParsedMail, ComparedRef]> {
  const text = `${head.name} is ${head.commit}.\nIts base ${base.name} is ${base.commit}.\n`;
  const ref = { name: head.name, baseName: base.name, base: base.commit };
  for await (const [commits, diffs] of generatePatchSetCandidates(gitDir, base.commit, head.commit)) {
    const mail = await parseMail({ raw: composePatchMail(diffs, headers, text) });
    if (mail.patches.length === commits.length) return [mail, { ...ref, commits }];
  }
  return [await parseMail({ raw: composePatchMail([], headers, text) }), { ...ref, commits: [head.commit] }];
}

/** Runs the git commands of a comparison, so that its transaction runs none. The caller holds the mirror lock. */
async function prepareComparedRefs(
  project: Project,
  [base, ...heads]: [NamedCommit, ...NamedCommit[]],
  user: AuthenticatedUser,
): Promise<PreparedRef[]> {
  const gitDir = getMirrorDirectory(project.id);
  await createTargetRefs(
    gitDir,
    [base, ...heads].map(({ commit }) => commit),
  );

  const createSyntheticId = (part: number | string): string => `${hashJson(base, heads, part)}@${SYNTHETIC_DOMAIN}`;
  const preparedRefs: PreparedRef[] = [];
  for (const [index, head] of heads.entries()) {
    const [mail, ref] = await createRefMail(gitDir, base, head, [
      // A unique address prevents comparisons with the same title from being merged into one series.
      `From: ${encodeMimeWord(user.name)} <${createSyntheticId("sender")}>`,
      `Subject: ${encodeMimeWord(`${heads.map(({ name }) => name).join(", ")} against ${base.name}`)}`,
      `Date: ${new Date().toUTCString()}`,
      `Message-ID: <${createSyntheticId(index)}>`,
      ...(index > 0 ? [`In-Reply-To: <${createSyntheticId(index - 1)}>`] : []),
    ]);
    const isStored = (await getDb().mail.count({ where: { projectId: project.id, key: mail.messageId } })) > 0;
    preparedRefs.push({ mail, ref, bundleData: isStored ? null : await createComparisonBundle(project, base, head) });
  }
  return preparedRefs;
}

async function storeComparison(
  tx: Transaction,
  project: Project,
  preparedRefs: readonly PreparedRef[],
): Promise<number> {
  let seriesId = 0;
  for (const { mail, ref, bundleData } of preparedRefs) {
    const where = { projectId_key: { projectId: project.id, key: mail.messageId } };
    const existingMail = await tx.mail.findUnique({ where });
    if (existingMail?.removed)
      throw new AppError(
        "conflict",
        `This comparison was removed. To recreate it, use another name for ${ref.name}, such as its commit ID.`,
      );
    if (!existingMail) await storeMails(tx, project.id, [mail]);
    const storedMail = await tx.mail.update({ where, data: { ref } });
    if (bundleData && !existingMail)
      await tx.bundle.create({ data: { mailId: storedMail.id, data: bundleData }, select: { mailId: true } });
    seriesId = storedMail.seriesId;
  }
  await rebuildSeries(tx, project.id, [seriesId]);
  await watchSeries([seriesId], tx);
  return seriesId;
}

/** Creates a watched series whose versions are git refs, and returns its ID. The same commits yield the same series. */
export async function createRefComparison(
  project: Project,
  { base, refs }: NewRefComparison,
  user: AuthenticatedUser,
): Promise<number> {
  const { id, name, repo } = project;
  if (!repo)
    throw new AppError("bad-input", `The project has no repository. Run \`patchbench project set ${name} --repo\`.`);
  return withMirrorLock(project, async () => {
    await fetchLatestTip(project);
    const commits = await fetchNamedCommits(id, repo, [base, ...new Set(refs)]);
    const preparedRefs = await prepareComparedRefs(project, commits as [NamedCommit, ...NamedCommit[]], user);
    return withMailLock(id, (tx) => storeComparison(tx, project, preparedRefs));
  });
}
