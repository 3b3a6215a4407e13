import type { z } from "zod";
import { AppError } from "../util/app-error";
import type { Page } from "./schemas/dashboard";

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function decodeCursor<Schema extends z.ZodType>(
  cursor: string | undefined,
  schema: Schema,
): z.output<Schema> | null {
  if (!cursor) return null;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new AppError("bad-input", "The cursor is not valid for this list. Start again from the first page.");
  }
}

/** The caller loads up to `limit + 1` rows. The extra row shows that there is a next page. */
export function createPage<Item>(
  rows: readonly Item[],
  limit: number,
  getPosition: (item: Item) => unknown,
): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? encodeCursor(getPosition(items.at(-1) as Item)) : null };
}
