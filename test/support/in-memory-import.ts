// Derives series from an upload with the real parser and rules, without a database. Also has input builders.

import { Readable } from "node:stream";
import { crc32, deflateRawSync } from "node:zlib";
import { parseMail } from "../../lib/mail/parse-mail";
import { parseUpload } from "../../lib/mail/parse-upload";
import { deriveSeries } from "../../lib/series/derive/derive-series";
import { groupMailsIntoSeries } from "../../lib/series/derive/group-mails";
import { createMail, createMbox, createPatchAttachment, createTopicDiff } from "./mail-builders";

/** Parses `input`: the bytes of a file, or an array of mails. Drops duplicates, as the mail store does. */
export async function parseMails(input) {
  const bytes = Buffer.from(Array.isArray(input) ? createMbox(input) : input);
  const mailsByCopyKey = new Map();
  const messageIds = new Set();
  let lastPatchId = 0;
  const rethrowError = (_file, error) => {
    throw error;
  };
  for await (const parsedMail of parseUpload(Readable.from([bytes]), rethrowError)) {
    const copyKey = `${parsedMail.messageId} ${parsedMail.patchesKey}`;
    if (mailsByCopyKey.has(copyKey)) continue;
    const id = mailsByCopyKey.size + 1;
    const key = messageIds.has(parsedMail.messageId) ? copyKey : parsedMail.messageId;
    const patches = parsedMail.patches.map((patch) => ({ ...patch, id: ++lastPatchId, mailId: id }));
    mailsByCopyKey.set(copyKey, { ...parsedMail, id, key, patches, removed: false, corrections: [] });
    messageIds.add(parsedMail.messageId);
  }
  return [...mailsByCopyKey.values()];
}

/** Returns the series in the order of their first mails in the upload. */
export function deriveAllSeries(mails) {
  const getFirstMailId = (group) => Math.min(...group.map(({ id }) => id));
  return groupMailsIntoSeries(mails)
    .sort((left, right) => getFirstMailId(left) - getFirstMailId(right))
    .map(deriveSeries);
}

const formatPatchTopics = (patches) =>
  patches.map(({ files }) => files.join("+").replace(/src\/|\.c\b/g, "")).join(" ");

/** Formats a series as "v1: lexer cache | v2: lexer (incomplete) | side: docs". "-" means no label. */
export function formatSeriesOutline({ versions, sidePatches }) {
  const versionOutlines = versions.map(({ label, patches, otherSets, complete }) => {
    const otherSetText = otherSets.map((set) => ` [${set.branch}: ${formatPatchTopics(set.patches)}]`).join("");
    return `${label ?? "-"}: ${formatPatchTopics(patches)}${otherSetText}${complete ? "" : " (incomplete)"}`;
  });
  const sidePatchOutlines =
    sidePatches.length > 0 ? [`side: ${formatPatchTopics(sidePatches.map(({ patch }) => patch))}`] : [];
  return [...versionOutlines, ...sidePatchOutlines].join(" | ");
}

export async function deriveSeriesOutlines(input) {
  return deriveAllSeries(await parseMails(input)).map(formatSeriesOutline);
}

/** Builds one mail and parses it. */
export function createParsedMail(fields, encoding = "utf8") {
  return parseMail({ raw: Buffer.from(createMail({ id: "first", ...fields }), encoding) });
}

/** Creates a mail with one numbered patch attachment per space-separated word in `topics`. */
export function createMailWithPatches(label, topics, { revision = 0, ...fields } = {}) {
  const files = topics.split(" ").map((topic, index) => createPatchAttachment(label, index + 1, topic, revision));
  return createMail({ id: label ?? "unlabelled", files, ...fields });
}

/** Creates a patch mail in the format of `git send-email`. */
export function createInlinePatchMail(tag, topic, { revision = 0, ...fields } = {}) {
  const body = `Why it changes.\n---\n${createTopicDiff(topic, revision)}-- \n2.50.0`;
  return createMail({ id: `${topic}${revision}`, subject: `[${tag}] Change ${topic}`, body, ...fields });
}

export function createTarArchive(files) {
  const members = files.flatMap(({ name, content }) => {
    const [header, bytes] = [Buffer.alloc(512), Buffer.from(content)];
    header.write(name);
    header.write(bytes.length.toString(8).padStart(11, "0"), 124);
    header.write("        0", 148);
    header.write("ustar\x0000", 257);
    const checksum = header.reduce((sum, byte) => sum + byte);
    header.write(`${checksum.toString(8).padStart(6, "0")}\0`, 148);
    return [header, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...members, Buffer.alloc(1024)]);
}

/** The `size` of a file overrides the uncompressed size that the archive declares. */
export function createZipArchive(files) {
  const encodeUint32s = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [members, centralDirectoryParts] = [[], []];
  let offset = 0;
  for (const { name, content, size = Buffer.byteLength(content) } of files) {
    const [path, compressed] = [Buffer.from(name), deflateRawSync(content)];
    const fields = Buffer.concat([
      Buffer.of(20, 0, 0, 8, 8, 0),
      encodeUint32s(0, crc32(content), compressed.length, size, path.length),
    ]);
    centralDirectoryParts.push(Buffer.from("PK\x01\x02\x14\0"), fields, Buffer.alloc(10), encodeUint32s(offset), path);
    members.push(Buffer.concat([Buffer.from("PK\x03\x04"), fields, path, compressed]));
    offset += members.at(-1).length;
  }
  const centralDirectory = Buffer.concat(centralDirectoryParts);
  const endRecord = encodeUint32s(0x06054b50, 0, files.length * 0x10001, centralDirectory.length, offset);
  return Buffer.concat([...members, centralDirectory, endRecord, Buffer.alloc(2)]);
}
