import { dirname } from "node:path/posix";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { entries } from "tar";
import { formatMib, GIB, LIMITS } from "../config/limits";
import { AppError, isAppError } from "../util/app-error";
import { readStreamWithLimit } from "../util/streams";
import { isLikelyMail } from "./mbox/mbox-entry";
import { splitMbox } from "./mbox/split-mbox";
import { isGzip, isTar } from "./mime/unpack-attachment";
import { type ParsedMail, parseMail } from "./parse-mail";
import { isDiffFileName, PatchDirectory } from "./patch-directory";

export type ByteStream = AsyncIterable<Uint8Array>;
type RejectedFileHandler = (file: string, error: AppError) => void;

interface PeekedStream {
  /** Enough bytes to detect the file format. `chunks` includes them. */
  leadingBytes: Buffer;
  chunks: AsyncIterable<Buffer>;
}

/** Shared by the files of one archive, which together may not exceed `LIMITS.importBytes`. */
interface ByteBudget {
  remainingBytes: number;
}

const PEEK_BYTES = 4096;

async function readLeadingBytes(upload: ByteStream): Promise<PeekedStream> {
  const iterator = upload[Symbol.asyncIterator]();
  let leadingBytes = Buffer.alloc(0);
  while (leadingBytes.length < PEEK_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    leadingBytes = Buffer.concat([leadingBytes, value]);
  }
  async function* generateChunks(): AsyncGenerator<Buffer> {
    yield leadingBytes;
    for await (const chunk of { [Symbol.asyncIterator]: () => iterator }) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    }
  }
  return { leadingBytes, chunks: generateChunks() };
}

async function* decompressStream({ leadingBytes, chunks }: PeekedStream, budget: ByteBudget): AsyncGenerator<Buffer> {
  const decompressedChunks = isGzip(leadingBytes)
    ? pipeline(Readable.from(chunks), createGunzip({ chunkSize: 256 * 1024 }), () => {})
    : chunks;
  try {
    for await (const chunk of decompressedChunks) {
      budget.remainingBytes -= chunk.length;
      if (budget.remainingBytes < 0) {
        throw new AppError("too-large", `The file contains over ${LIMITS.importBytes / GIB} GiB. Import it in parts.`);
      }
      yield chunk;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new AppError("bad-input", "The gzip data is damaged or cut off. Download the file again.");
  }
}

async function openUploadStream(upload: ByteStream, budget: ByteBudget): Promise<PeekedStream> {
  return readLeadingBytes(decompressStream(await readLeadingBytes(upload), budget));
}

async function* parseMailFile({ chunks }: PeekedStream, directory: PatchDirectory): AsyncGenerator<ParsedMail> {
  for await (const mail of splitMbox(chunks)) yield directory.assignParent(await parseMail(mail));
}

const createDiffsTooLargeError = (): AppError =>
  new AppError("too-large", `The bare diffs in one directory exceed ${formatMib(LIMITS.mailBytes)}.`);

async function* parseTarArchive(archive: ByteStream, onRejectedFile: RejectedFileHandler): AsyncGenerator<ParsedMail> {
  const budget = { remainingBytes: LIMITS.importBytes };
  let directory = new PatchDirectory("");
  for await (const entry of entries(archive, { strict: true, filter: (_, { type }) => type.endsWith("File") })) {
    if (directory.path !== dirname(entry.path)) {
      yield* directory.generateDiffMails();
      directory = new PatchDirectory(dirname(entry.path));
    }
    try {
      const file = await openUploadStream(entry.body, budget);
      if (!isDiffFileName(entry.path) || isLikelyMail(file.leadingBytes.toString().trimStart()))
        yield* parseMailFile(file, directory);
      else
        directory.addDiff(
          entry.path,
          await readStreamWithLimit(file.chunks, directory.remainingBytes, createDiffsTooLargeError()),
        );
    } catch (error) {
      if (!isAppError(error) || budget.remainingBytes < 0) throw error;
      onRejectedFile(entry.path, error);
    }
  }
  yield* directory.generateDiffMails();
}

/** Yields the mails of an mbox, an .eml file, or a tar archive of such files and of patches. Each may be gzipped. */
export async function* parseUpload(
  upload: ByteStream,
  onRejectedFile: RejectedFileHandler,
): AsyncGenerator<ParsedMail> {
  const file = await openUploadStream(upload, { remainingBytes: LIMITS.importBytes });
  try {
    yield* isTar(file.leadingBytes)
      ? parseTarArchive(file.chunks, onRejectedFile)
      : parseMailFile(file, new PatchDirectory(""));
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("TAR_")) throw error;
    throw new AppError("bad-input", "The tar archive is damaged or cut off. Create it again.");
  }
}
