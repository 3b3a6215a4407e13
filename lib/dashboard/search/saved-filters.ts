import type { AuthenticatedUser } from "../../accounts/roles";
import type { SavedFilterView } from "../../api/schemas/dashboard";
import type { SeriesFilter } from "../../api/schemas/queries";
import type { NewSavedFilter } from "../../api/schemas/requests";
import { LIMITS } from "../../config/limits";
import { getDb } from "../../db/client";
import { AppError } from "../../util/app-error";
import { hashJson } from "../../util/hash";
import { sanitizeForPostgres } from "../../util/sanitize";
import { parseSearchQuery } from "./query-parser";

export async function loadSavedFilters({ id: userId }: AuthenticatedUser): Promise<SavedFilterView[]> {
  const rows = await getDb().savedFilter.findMany({ where: { userId }, orderBy: { name: "asc" } });
  return rows.map(({ name, filter }) => ({ name, filter: filter as SeriesFilter }));
}

export async function upsertSavedFilter(
  { id: userId }: AuthenticatedUser,
  { name, filter, replace }: NewSavedFilter,
): Promise<void> {
  parseSearchQuery(filter.search ?? "");
  if ((await getDb().savedFilter.count({ where: { userId, name: { not: name } } })) >= LIMITS.savedFilters)
    throw new AppError("too-large", `You have ${LIMITS.savedFilters} saved filters. Remove one first.`);
  await getDb().savedFilter.createMany({ data: { userId, name, filter }, skipDuplicates: true });
  const stored = await getDb().savedFilter.findFirst({ where: { userId, name } });
  if (hashJson(stored?.filter) === hashJson(filter)) return;
  if (!replace)
    throw new AppError(
      "conflict",
      `You have another filter named ${name}. Choose another name, or remove the existing filter first.`,
    );
  await getDb().savedFilter.updateMany({ where: { userId, name }, data: { filter } });
}

export async function deleteSavedFilter({ id: userId }: AuthenticatedUser, name: string): Promise<void> {
  const { count } = await getDb().savedFilter.deleteMany({ where: { userId, name: sanitizeForPostgres(name) } });
  if (count === 0) throw new AppError("not-found", `You have no filter named ${name}.`);
}
