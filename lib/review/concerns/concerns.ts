import type { AuthenticatedUser } from "../../accounts/roles";
import type { ConcernView } from "../../api/schemas/review";
import type { ConcernUpdate, NewConcern } from "../../api/schemas/review-requests";
import { getDb } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import type { Prisma } from "../../db/generated/client";
import type { StoredSeries } from "../../series/queries/load-series";
import { getSeriesVersion } from "../../series/queries/series-accessors";
import { AppError } from "../../util/app-error";
import { resolveConcernAnchor } from "./anchors";
import { loadConcern } from "./concern-queries";

export async function publishAndReloadConcern(
  series: StoredSeries,
  concernId: number,
  user: AuthenticatedUser,
): Promise<ConcernView> {
  await publishSeriesChange(getDb(), series.id);
  return loadConcern(series, concernId, user);
}

export async function createConcern(
  series: StoredSeries,
  concern: NewConcern,
  user: AuthenticatedUser,
): Promise<ConcernView> {
  const { title, topic, weight, note, draft: isDraft } = concern;
  const { code, ...anchor } = await resolveConcernAnchor(series, concern);
  const events = { create: { mailId: anchor.mailId, state: "open", note, isDraft, userId: user.id } } as const;
  const data = { ...anchor, code: code as unknown as Prisma.JsonArray, title, topic, weight, events };
  return publishAndReloadConcern(series, (await getDb().concern.create({ data })).id, user);
}

/** Records the previous values in the history, so that an edit loses no text. */
export async function updateConcern(
  series: StoredSeries,
  concernId: number,
  update: ConcernUpdate,
  user: AuthenticatedUser,
): Promise<ConcernView> {
  const current = await loadConcern(series, concernId, user);
  const { revision = current.revision, ...fields } = update;
  const changedFields = (["title", "topic", "weight"] as const).filter(
    (field) => fields[field] !== undefined && fields[field] !== current[field],
  );
  if (changedFields.length === 0) return current;
  await getDb().$transaction(async (tx) => {
    const { count } = await tx.concern.updateMany({
      where: { id: concernId, revision },
      data: { ...fields, revision: revision + 1 },
    });
    if (count === 0) {
      const currentValues = `"${current.title}", ${current.topic ?? "no topic"}, ${current.weight}`;
      throw new AppError(
        "conflict",
        `The concern has changed since you loaded it, and is now ${currentValues}. Save again to overwrite it.`,
      );
    }
    if (current.isDraft) return;
    const edit = changedFields.map((field) => `the ${field} from "${current[field] ?? ""}"`).join(" and ");
    await tx.concernEvent.create({
      data: { concernId, mailId: getSeriesVersion(series.versions).mailId, edit, note: "", userId: user.id },
    });
  });
  return publishAndReloadConcern(series, concernId, user);
}
