/** Reads `stream` to its end, or throws `tooLargeError` as soon as it exceeds `maxBytes`. */
export async function readStreamWithLimit(
  stream: AsyncIterable<Uint8Array> | [],
  maxBytes: number,
  tooLargeError: Error,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of stream) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw tooLargeError;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
