import type { AuthenticatedUser } from "../../accounts/roles";
import type { ClaimsView, ClaimView, PostedResults } from "../../api/schemas/performance";
import type { NewClaim } from "../../api/schemas/requests";
import { MIB } from "../../config/limits";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import { publishSeriesChange } from "../../db/events";
import { formatMeasureName } from "../../presentation/benchmarks";
import type { StoredSeries } from "../../series/queries/load-series";
import {
  findVersionByMailId,
  getMailById,
  getMailByMessageId,
  getSeriesVersion,
} from "../../series/queries/series-accessors";
import { loadMailAttachment, loadMailContent, validateMailPassage } from "../../series/queries/thread";
import { AppError } from "../../util/app-error";
import { createAsyncCache } from "../../util/async-cache";
import { requireItemByName } from "../../util/require-by-name";
import { collapseWhitespace } from "../../util/text";
import { listBenchmarkMeasures } from "../benchmarks/benchmark-views";
import { loadBenchmarkDefinitions } from "../benchmarks/definitions";
import { loadPostedResults, parsePostedAttachment, parsePostedPassage } from "./posted-results";

/** Cached because finding claim candidates reads every mail of the thread. */
const claimCandidateCache = createAsyncCache<PostedResults[]>(
  "claimCandidates",
  16 * MIB,
  (offers) => JSON.stringify(offers).length,
);

export async function listClaims(
  series: StoredSeries,
  where: { id?: number; measure?: string } = {},
): Promise<ClaimView[]> {
  const rows = await getDb().claim.findMany({
    where: { ...where, mailId: { in: series.mailOrder } },
    include: { user: true },
    orderBy: { id: "asc" },
  });
  const claims: ClaimView[] = [];
  for (const { id, mailId, versionMailId, passage, attachment, measure, user } of rows) {
    const mail = getMailById(series, mailId);
    const postedResults = attachment
      ? await parsePostedAttachment(mail, await loadMailContent(mail), attachment)
      : parsePostedPassage(mail, passage ?? "");
    claims.push({
      ...postedResults,
      id,
      version: findVersionByMailId(series, versionMailId)?.number ?? null,
      measure,
      by: user.name,
    });
  }
  return claims;
}

export async function loadClaimsView(series: StoredSeries): Promise<ClaimsView> {
  const claims = await listClaims(series);
  const getLocationKey = ({ mailId, attachment, passage }: PostedResults): string =>
    `${mailId} ${attachment?.number} ${collapseWhitespace(passage ?? "")}`;
  const pinnedKeys = new Set(claims.map(getLocationKey));
  return {
    claims,
    offers: (await claimCandidateCache(`${series.id} ${series.revision}`, () => loadPostedResults(series))).filter(
      (postedResults) => !pinnedKeys.has(getLocationKey(postedResults)),
    ),
  };
}

/** A passage can be pinned to several results, as one claim each. An identical claim is not added twice. */
export async function pinClaim(series: StoredSeries, request: NewClaim, user: AuthenticatedUser): Promise<ClaimView> {
  const { attachment = null, measure = null } = request;
  const mail = getMailByMessageId(series, request.mail);
  const passage = attachment ? null : await validateMailPassage(mail, request.passage ?? "");
  if (attachment) await loadMailAttachment(mail, attachment);
  const measures = (await loadBenchmarkDefinitions(getDb(), series)).flatMap(({ benchmark }) =>
    listBenchmarkMeasures(benchmark),
  );
  if (measure !== null) requireItemByName("result", measure, measures, formatMeasureName);

  const where = {
    mailId: mail.id,
    versionMailId: getSeriesVersion(series.versions, request.version).mailId,
    passage,
    attachment,
    measure,
  };
  const { id } = await getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", series.projectId);
    await publishSeriesChange(tx, series.id);
    const existingClaim = await tx.claim.findFirst({ where });
    return existingClaim ?? tx.claim.create({ data: { ...where, userId: user.id } });
  });
  return (await listClaims(series, { id }))[0] as ClaimView;
}

export async function unpinClaim(seriesId: number, id: number): Promise<void> {
  await getDb().$transaction(async (tx) => {
    const { count } = await tx.claim.deleteMany({ where: { id, mail: { seriesId } } });
    if (count === 0) throw new AppError("not-found", `Claim ${id} not found in this series.`);
    await publishSeriesChange(tx, seriesId);
  });
}
