export interface DiffAttachment {
  name: string;
  bytes: Buffer;
}

export const encodeMimeWord = (text: string): string => `=?utf-8?b?${Buffer.from(text).toString("base64")}?=`;

export const encodeBase64Lines = (bytes: Buffer): string => bytes.toString("base64").replace(/.{76}/g, "$&\n");

/** Builds a synthetic mail for patches that were never mailed. */
export function composePatchMail(diffs: readonly DiffAttachment[], headers: readonly string[], text?: string): Buffer {
  const formatPart = (contentType: string, bytes: Buffer): string[] => [
    "--diff",
    `Content-Type: ${contentType}`,
    "Content-Transfer-Encoding: base64\n",
    encodeBase64Lines(bytes),
  ];
  const parts = [
    ...(text ? formatPart("text/plain; charset=utf-8", Buffer.from(text)) : []),
    ...diffs.flatMap(({ name, bytes }) => formatPart(`text/x-patch; name="${encodeMimeWord(name)}"`, bytes)),
  ];
  return Buffer.from([...headers, "Content-Type: multipart/mixed; boundary=diff\n", ...parts, "--diff--\n"].join("\n"));
}
