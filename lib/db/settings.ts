import { getDb } from "./client";

/** Returns the stored value of a setting. If it has none, the first caller's `initialValue` is stored. */
export async function loadOrCreateSetting(name: string, initialValue: string): Promise<string> {
  const setting = await getDb().setting.findUnique({ where: { name } });
  if (setting) return setting.value;
  await getDb().setting.createMany({ data: { name, value: initialValue }, skipDuplicates: true });
  return loadOrCreateSetting(name, initialValue);
}

export async function upsertSetting(name: string, value: string): Promise<void> {
  await getDb().setting.upsert({ where: { name }, create: { name, value }, update: { value } });
}
