import { crc32 } from "node:zlib";
import type { PatchView } from "../../api/schemas/series";
import { countHunkLines, formatGitDiff } from "../../diff/format-git-diff";
import { type FileDiff, getFileDiffPath, parseDiff, parsePatch } from "../../diff/parse-diff";
import { getErrorMessage } from "../../util/app-error";
import { computeSha256 } from "../../util/hash";
import { decodeSubjectHeader, sanitizeLine } from "../mime/headers";
import { type BodyPart, type MimeAttachment, type MimeMessage, parseMimeMessage } from "../mime/parse-mime";
import { AttachmentUnpacker, convertUtf16ToUtf8, type FileContent } from "../mime/unpack-attachment";
import { parseSubject } from "../subject";
import { parseCommitMessage } from "./commit-message";
import { type ChangedSymbols, extractChangedSymbols } from "./symbols";

/** The properties of a patch that series derivation uses. Their names are columns of the Patch table. */
export interface PatchMetadata extends Omit<PatchView, "id"> {
  /** `part` and `total` are the n and m of "n/m" in the patch's own subject. */
  part: number | null;
  total: number | null;
  contentHash: string;
  addedLines: number[];
  /** The hashes of the context lines and the removed lines. */
  oldLines: number[];
}

export interface ExtractedPatch extends PatchMetadata, ChangedSymbols {
  bytes: Buffer;
  isCutOff: boolean;
  /** Equal for the same changes, whatever text surrounds them. */
  changesKey: string;
  baseCommit: string | null;
}

const MAX_LINE_HASHES = 2000;
const MIN_HASHED_LINE_CHARS = 8;
const MAX_FORWARDING_DEPTH = 3;
const EXPECTED_PATCH_NAME_PATTERN = /\.(patch|diff)(\.\w+)?$|\.(xz|txz|zst|7z|rar)$/i;
/** Outlook quotes the parent mail below such a header, without ">" prefixes. */
const OUTLOOK_QUOTE_HEADER_PATTERN = /^(-+ ?Original Message ?-+|_{20,})\r?\nFrom: /m;

/**
 * Hashes the lines that start with a character of `linePrefixes`. Keeps the lowest hashes, so that two patches with the
 * same lines get the same sample.
 */
function computeLineHashes(files: readonly FileDiff[], linePrefixes: string): number[] {
  const hashes = new Set<number>();
  for (const file of files) {
    const seed = crc32(getFileDiffPath(file));
    for (const { lines } of file.hunks) {
      for (const line of lines) {
        const text = linePrefixes.includes(line[0] ?? "?") ? line.slice(1).trim() : "";
        if (text.length >= MIN_HASHED_LINE_CHARS) hashes.add(crc32(text, seed) | 0);
      }
    }
  }
  return Array.from(Int32Array.from(hashes).sort().subarray(0, MAX_LINE_HASHES));
}

export const getChangedPaths = (files: readonly FileDiff[]): string[] => [
  ...new Set(files.map((file) => sanitizeLine(getFileDiffPath(file), 4096))),
];

export function parseBaseCommit(text: string): string | null {
  return /^base-commit: ([0-9a-f]{40})\r?$/m.exec(text)?.[1] ?? null;
}

function extractSinglePatch({ filename, bytes }: FileContent, mailTitle: string | null): ExtractedPatch[] {
  if (!["diff --git ", "\n@@ -", "\n***************"].some((marker) => bytes.includes(marker))) return [];
  const { preamble, files, isCutOff } = parsePatch(bytes);
  if (files.length === 0) return [];
  const hunks = files.flatMap((file) => file.hunks);
  const { subject, part } = parseCommitMessage(preamble);
  return [
    {
      filename: filename && sanitizeLine(filename),
      subject: subject ?? mailTitle,
      part: part?.index ?? null,
      total: part?.total ?? null,
      files: getChangedPaths(files),
      added: hunks.reduce((sum, hunk) => sum + countHunkLines(hunk, "+"), 0),
      removed: hunks.reduce((sum, hunk) => sum + countHunkLines(hunk, "-"), 0),
      addedLines: computeLineHashes(files, "+"),
      oldLines: computeLineHashes(files, " -"),
      ...extractChangedSymbols(files),
      bytes,
      isCutOff,
      contentHash: computeSha256(bytes),
      changesKey: computeSha256(formatGitDiff(files)),
      baseCommit: parseBaseCommit(bytes.toString("latin1")),
    },
  ];
}

/** One file may contain several commits, as `git format-patch --stdout` writes them. */
function splitIntoCommits({ filename, bytes }: FileContent): FileContent[] {
  const commits = bytes.toString("latin1").split(/^(?=>?From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\r?$)/m);
  return commits.map((commit) => ({ filename, bytes: Buffer.from(commit, "latin1") }));
}

function extractFilePatches(file: FileContent, mailTitle: string | null): ExtractedPatch[] {
  const commits = file.bytes.includes(" Mon Sep 17 00:00:00 2001") ? splitIntoCommits(file) : [file];
  return commits.flatMap((commit) => extractSinglePatch(commit, mailTitle));
}

/** Some mail clients that declare format=flowed indent and wrap a diff accordingly. Others leave it unchanged. */
function getBodyDiffBytes({ text, bytes, isFlowed }: BodyPart): Buffer {
  if (!isFlowed || !text.includes("\n@@ -") || parseDiff(text).damage) return bytes;
  return Buffer.from(text);
}

interface ExtractionContext {
  unpacker: AttachmentUnpacker;
  depth: number;
  warn(warning: string): void;
}

async function extractAttachmentPatches(
  attachment: MimeAttachment,
  context: ExtractionContext,
): Promise<ExtractedPatch[]> {
  const { filename, bytes, isMail } = attachment;
  if (isMail && context.depth < MAX_FORWARDING_DEPTH) {
    const forwardedPatches = await extractMessagePatches(await parseMimeMessage(bytes), {
      ...context,
      depth: context.depth + 1,
    });
    return forwardedPatches.map((patch) => ({
      ...patch,
      filename: patch.filename ?? (filename && sanitizeLine(filename)),
    }));
  }
  const files = await context.unpacker.unpackFile(attachment);
  const patches = files.flatMap((file) => extractFilePatches({ ...file, bytes: convertUtf16ToUtf8(file.bytes) }, null));
  if (
    patches.length === 0 &&
    EXPECTED_PATCH_NAME_PATTERN.test(filename ?? "") &&
    !/cover-letter/.test(filename ?? "")
  ) {
    context.warn(`no diff could be read from the attachment ${filename}`);
  }
  return patches;
}

async function extractMessagePatches(message: MimeMessage, context: ExtractionContext): Promise<ExtractedPatch[]> {
  const patchesByAttachment: ExtractedPatch[][] = [];
  for (const attachment of message.attachments) {
    try {
      patchesByAttachment.push(await extractAttachmentPatches(attachment, context));
    } catch (error) {
      context.warn(
        `the attachment ${attachment.filename ?? ""} was not searched for patches: ${getErrorMessage(error)}`,
      );
    }
  }
  if (patchesByAttachment.some((patches) => patches.length > 0)) return patchesByAttachment.flat();
  const subject = decodeSubjectHeader(message.headers);
  const { title, isReply } = parseSubject(subject);
  const body = message.bodyParts
    .map((part) =>
      getBodyDiffBytes(part)
        .toString("latin1")
        .replace(/(?<!\n)$/, "\n"),
    )
    .join("");
  const unquotedBody =
    isReply && !/\bfwd?:/i.test(subject) ? body.slice(0, OUTLOOK_QUOTE_HEADER_PATTERN.exec(body)?.index) : body;
  return extractFilePatches({ filename: null, bytes: Buffer.from(unquotedBody, "latin1") }, title || null);
}

/** Returns the patches in the attachments, in MIME order, or those in the body if no attachment has any. */
export function extractPatches(message: MimeMessage, warn: ExtractionContext["warn"]): Promise<ExtractedPatch[]> {
  return extractMessagePatches(message, { unpacker: new AttachmentUnpacker(), depth: 0, warn });
}
