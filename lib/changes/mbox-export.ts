import { loadBlob } from "../db/blobs";
import { formatGitDiff } from "../diff/format-git-diff";
import { parsePatch } from "../diff/parse-diff";
import { tryRunGit } from "../git/commands";
import { encodeBase64Lines, encodeMimeWord } from "../mail/mime/compose-mail";
import { parseCommitMessage } from "../mail/patch/commit-message";
import { GitError } from "../projects/git-errors";
import type { StoredPatch, StoredSeries, StoredVersion } from "../series/queries/load-series";
import { AppError } from "../util/app-error";
import { loadVersionTree, type PatchedTree } from "./patched-tree";

const encodeHeaderText = (text: string): string => (/^[\w .,:'()/+-]*$/.test(text) ? text : encodeMimeWord(text));

async function readCommitDiff(gitDir: string, from: string, to: string): Promise<string> {
  // runGit would strip the final newline.
  const { ok, stdout, stderr } = await tryRunGit(gitDir, [
    "diff-tree",
    "-p",
    "-M",
    "--binary",
    "--full-index",
    from,
    to,
  ]);
  if (!ok) throw new GitError("diff-tree", stderr);
  return stdout;
}

/** Returns null for a patch that the base already contains. */
async function buildMboxEntry(
  patch: StoredPatch,
  index: number,
  version: StoredVersion,
  tree: PatchedTree,
): Promise<string | null> {
  const { preamble, files, damage } = parsePatch(await loadBlob(patch.contentHash));
  const [from, to] = tree.commits?.slice(index) ?? [];
  if (from && from === to) return null;
  if (!from && damage)
    throw new AppError("conflict", `Patch ${index + 1} is malformed: ${damage}. Download it from the original mail.`);
  const diff = from && to ? await readCommitDiff(tree.gitDir, from, to) : formatGitDiff(files).toString("latin1");
  const { author, body } = parseCommitMessage(preamble);
  const { name, address } = author ?? { name: patch.mail.senderName, address: patch.mail.senderAddress };
  const baseCommitLine = index === 0 && from ? `\nbase-commit: ${from}\n` : "";
  const content = Buffer.concat([
    Buffer.from(`${body && `${body}\n`}---\n`),
    Buffer.from(diff + baseCommitLine, "latin1"),
  ]);
  // `git am` would drop the carriage returns, and start a new mail at "From ".
  const canUse8Bit = !/[\r\0]|^From /m.test(content.toString("latin1"));
  const subjectPrefix = ["PATCH", version.label, `${index + 1}/${version.patches.length}`].filter(Boolean).join(" ");
  return [
    `From ${to ?? "0".repeat(40)} Mon Sep 17 00:00:00 2001`,
    `From: ${/^[\w -]*$/.test(name) ? name : encodeMimeWord(name)} <${Buffer.from(address).toString("latin1")}>`,
    `Date: ${(patch.mail.date ?? new Date(0)).toUTCString()}`,
    `Subject: [${subjectPrefix}] ${encodeHeaderText(patch.subject ?? patch.filename ?? patch.mail.subject)}`,
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=utf-8",
    `Content-Transfer-Encoding: ${canUse8Bit ? "8bit" : "base64"}\n`,
    canUse8Bit ? content.toString("latin1") : `${encodeBase64Lines(content)}\n`,
  ].join("\n");
}

/** Exports `version` for `git am`: the applied commits if it was applied, otherwise the mailed patches. */
export async function exportVersionMbox(series: StoredSeries, version: StoredVersion): Promise<Buffer> {
  if (version.patches.length === 0)
    throw new AppError("conflict", "This version is a whole tree and has no patches. Fetch it with git.");
  const tree = await loadVersionTree(series, version);
  const entries: (string | null)[] = [];
  for (const [index, patch] of version.patches.entries())
    entries.push(await buildMboxEntry(patch, index, version, tree));
  return Buffer.from(entries.filter(Boolean).join("\n"), "latin1");
}
