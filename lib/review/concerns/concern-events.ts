import type { AuthenticatedUser } from "../../accounts/roles";
import type { ConcernEventView, ConcernView } from "../../api/schemas/review";
import type { NewConcernEvent, NoteUpdate } from "../../api/schemas/review-requests";
import { getDb, type Transaction } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import type { StoredSeries } from "../../series/queries/load-series";
import { getMailByMessageId, getSeriesVersion } from "../../series/queries/series-accessors";
import { AppError } from "../../util/app-error";
import { throwBadInput } from "../../util/require-by-name";
import { findDiscussedVersion } from "../discussed-version";
import { loadConcern } from "./concern-queries";
import { publishAndReloadConcern } from "./concerns";

/** Adds a reply, a state change or both. Only a reviewer's request calls this, never an incoming mail. */
export async function createConcernEvent(
  series: StoredSeries,
  concernId: number,
  event: NewConcernEvent,
  user: AuthenticatedUser,
): Promise<ConcernView> {
  const concern = await loadConcern(series, concernId, user);
  const raisedVersionNumber = concern.anchor.version ?? 0;
  const citedMail = event.mail ? getMailByMessageId(series, event.mail) : null;
  const discussedVersionNumber = citedMail && findDiscussedVersion(series, citedMail)?.version.number;
  const { mailId, number } = getSeriesVersion(
    series.versions,
    event.version ?? (discussedVersionNumber ? Math.max(discussedVersionNumber, raisedVersionNumber) : undefined),
  );
  if (number < raisedVersionNumber)
    throwBadInput(`The concern was raised on version ${raisedVersionNumber}. Choose that version or a later one.`);
  const { state, note } = event;
  const isDraft = event.draft || concern.isDraft;
  await getDb().concernEvent.create({
    data: { concernId, mailId, state, note, citedMailId: citedMail?.id, isDraft, userId: user.id },
  });
  return publishAndReloadConcern(series, concernId, user);
}

function requireOwnEvent({ history }: ConcernView, eventId: number, user: AuthenticatedUser): ConcernEventView {
  const event = history.find((event) => event.id === eventId);
  if (!event) throw new AppError("not-found", `The concern has no history entry ${eventId}.`);
  if (event.byId !== user.id) throw new AppError("forbidden", `Only ${event.by} can change this entry.`);
  return event;
}

export async function updateConcernEventNote(
  series: StoredSeries,
  concernId: number,
  eventId: number,
  update: NoteUpdate,
  user: AuthenticatedUser,
): Promise<ConcernView> {
  const event = requireOwnEvent(await loadConcern(series, concernId, user), eventId, user);
  const { note, revision = event.revision } = update;
  const { count } = await getDb().concernEvent.updateMany({
    where: { id: eventId, revision },
    data: { note, revision: revision + 1 },
  });
  if (count === 0)
    throw new AppError("conflict", "The note has changed since you loaded it. Compare both texts, then save again.");
  return publishAndReloadConcern(series, concernId, user);
}

/** Deleting the draft event that opens a concern deletes the concern too. */
export async function deleteConcernDraft(
  series: StoredSeries,
  concernId: number,
  eventId: number,
  user: AuthenticatedUser,
): Promise<void> {
  const concern = await loadConcern(series, concernId, user);
  const isOpeningEvent = requireOwnEvent(concern, eventId, user) === concern.history[0];
  const { count } = await (isOpeningEvent
    ? getDb().concern.deleteMany({ where: { id: concernId, events: { every: { isDraft: true } } } })
    : getDb().concernEvent.deleteMany({ where: { id: eventId, isDraft: true } }));
  if (count === 0)
    throw new AppError("conflict", "Only a draft can be discarded. Withdraw the concern, or edit the note.");
  await publishSeriesChange(getDb(), series.id);
}

/** Returns the number of published drafts. */
export async function publishConcernDrafts(
  seriesId: number,
  user: AuthenticatedUser,
  tx: Transaction = getDb(),
): Promise<number> {
  const where = { userId: user.id, isDraft: true, concern: { mail: { seriesId } } };
  const { count } = await tx.concernEvent.updateMany({ where, data: { isDraft: false, createdAt: new Date() } });
  await publishSeriesChange(tx, seriesId);
  return count;
}
