import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import bunzip from "seek-bzip";
import { entriesSync } from "tar";
import { fromBufferPromise } from "yauzl";
import { formatMib, LIMITS } from "../../config/limits";

export interface FileContent {
  filename: string | null;
  bytes: Buffer;
}

const UNPACKED_SIZE_ERROR_MESSAGE = `it unpacks to over ${formatMib(LIMITS.unpackedBytes)}`;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export function isTar(bytes: Buffer): boolean {
  return bytes.toString("latin1", 257, 262) === "ustar";
}

/** PowerShell saves `git diff >file` as UTF-16. */
export function convertUtf16ToUtf8(bytes: Buffer): Buffer {
  return bytes[0] === 0xff && bytes[1] === 0xfe ? Buffer.from(new TextDecoder("utf-16le").decode(bytes)) : bytes;
}

/** Unpacks the attachments of one mail, which share the limits on bytes and on archive members. */
export class AttachmentUnpacker {
  #remainingBytes: number = LIMITS.unpackedBytes;
  #remainingMembers: number = LIMITS.archiveMembers;

  /** Returns the decompressed file, or the members of an archive. Throws if it is corrupt or exceeds a limit. */
  async unpackFile({ filename, bytes }: FileContent): Promise<FileContent[]> {
    const decompressed = this.#decompress(bytes);
    if (isTar(decompressed)) return this.#extractTarMembers(decompressed);
    if (decompressed.toString("latin1", 0, 4) === "PK\x03\x04") return this.#extractZipMembers(decompressed);
    return [{ filename, bytes: decompressed }];
  }

  #consumeByteBudget(byteCount: number): void {
    this.#remainingBytes -= byteCount;
    if (this.#remainingBytes < 0) throw new Error(UNPACKED_SIZE_ERROR_MESSAGE);
  }

  #decompress(bytes: Buffer): Buffer {
    if (isGzip(bytes)) return this.#decompressGzip(bytes);
    if (!/^BZh\d1AY&SY/.test(bytes.toString("latin1", 0, 10))) return bytes;
    // Pages that are never written use no physical memory.
    const output = Buffer.allocUnsafeSlow(Math.max(0, this.#remainingBytes));
    let length = 0;
    const writeByte = (byte: number): void => {
      this.#consumeByteBudget(1);
      output[length++] = byte;
    };
    bunzip.decode(bytes, { writeByte }, true);
    return Buffer.from(output.subarray(0, length));
  }

  #decompressGzip(bytes: Buffer): Buffer {
    try {
      const decompressed = gunzipSync(bytes, { maxOutputLength: Math.max(1, this.#remainingBytes) });
      this.#consumeByteBudget(decompressed.length);
      return decompressed;
    } catch (error) {
      if (error instanceof RangeError) this.#consumeByteBudget(LIMITS.unpackedBytes + 1);
      throw error;
    }
  }

  #extractMember(path: string, bytes: Buffer): FileContent {
    if (--this.#remainingMembers < 0) throw new Error(`it holds over ${LIMITS.archiveMembers} files`);
    return { filename: path.slice(path.lastIndexOf("/") + 1), bytes: this.#decompress(bytes) };
  }

  #extractTarMembers(archive: Buffer): FileContent[] {
    const files = entriesSync(archive, { strict: true, filter: (_, entry) => entry.type.endsWith("File") });
    return Array.from(files, (entry) => this.#extractMember(entry.path, Buffer.from(entry.bytes())));
  }

  async #extractZipMembers(archive: Buffer): Promise<FileContent[]> {
    const zip = await fromBufferPromise(archive);
    const members: FileContent[] = [];
    for await (const entry of zip.eachEntry()) {
      // The declared size is safe to use: yauzl aborts a member that exceeds it.
      this.#consumeByteBudget(entry.uncompressedSize);
      members.push(this.#extractMember(entry.fileName, await buffer(await zip.openReadStreamPromise(entry))));
    }
    return members;
  }
}
