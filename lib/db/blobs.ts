import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { getDb, type Transaction } from "./client";

// Twice as fast as the fastest deflate level, for 2% larger output.
const FAST_BROTLI_OPTIONS = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** Stores `blobs`, which maps each SHA-256 to its uncompressed bytes. */
export async function storeBlobs(tx: Transaction, blobs: ReadonlyMap<string, Uint8Array>): Promise<void> {
  // Sorted, so that two imports of the same bytes cannot deadlock.
  const hashes = [...blobs.keys()].sort();
  const compressedBlobs = hashes.map((hash) => brotliCompressSync(blobs.get(hash) ?? "", FAST_BROTLI_OPTIONS));
  // Sent as one concatenated value, since the driver sends a bytea array as text.
  await tx.$executeRaw`
    insert into "Blob" (hash, data)
    select hash, substring(${Buffer.concat(compressedBlobs)}::bytea from (sum(size) over (order by blob_index) - size + 1)::int for size)
    from unnest(${hashes}::text[], ${compressedBlobs.map(({ length }) => length)}::int[]) with ordinality as blob(hash, size, blob_index)
    on conflict do nothing`;
}

/** Returns a function that decompresses the blob with a given hash. */
export async function loadBlobs(
  hashes: readonly string[],
  tx: Transaction = getDb(),
): Promise<(hash: string) => Buffer> {
  const rows = await tx.blob.findMany({ where: { hash: { in: [...hashes] } } });
  const compressedByHash = new Map(rows.map(({ hash, data }) => [hash, data]));
  return (hash) => {
    const compressed = compressedByHash.get(hash);
    if (!compressed) throw new Error(`Blob ${hash} not found.`);
    return brotliDecompressSync(compressed);
  };
}

export async function loadBlob(hash: string, tx: Transaction = getDb()): Promise<Buffer> {
  return (await loadBlobs([hash], tx))(hash);
}

/** Deletes the blobs among `hashes` that no mail or patch references. */
export async function deleteUnreferencedBlobs(tx: Transaction, hashes: readonly string[]): Promise<void> {
  if (hashes.length === 0) return;
  await tx.blob.deleteMany({ where: { hash: { in: [...hashes] }, mails: { none: {} }, patches: { none: {} } } });
}
