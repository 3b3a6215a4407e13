import { getDb } from "../db/client";
import { AppError } from "../util/app-error";

export async function loadSeenFileKeys(userId: string, keys: readonly string[]): Promise<string[]> {
  return (await getDb().seenFile.findMany({ where: { userId, key: { in: [...keys] } } })).map(({ key }) => key);
}

/** `key` identifies the file's diff, so the flag applies to every version that changes the file in the same way. */
export async function setFileSeen(userId: string, key: string, isSeen: boolean): Promise<void> {
  if (!/^[0-9a-f]{32}$/.test(key))
    throw new AppError("bad-input", "Invalid file key. Pass the `key` of a changed file: 32 hexadecimal digits.");
  if (isSeen) await getDb().seenFile.createMany({ data: { userId, key }, skipDuplicates: true });
  else await getDb().seenFile.deleteMany({ where: { userId, key } });
}
