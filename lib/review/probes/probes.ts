import type { AuthenticatedUser } from "../../accounts/roles";
import type { ProbeView } from "../../api/schemas/review";
import type { NewProbe } from "../../api/schemas/review-requests";
import { KIB, LIMITS } from "../../config/limits";
import { acquireAdvisoryLock, getDb } from "../../db/client";
import { detectProbeKind } from "../../definitions/probe-kinds";
import { sanitizeLine } from "../../mail/mime/headers";
import { deleteFromSeriesAndReplan } from "../../queue/job-queue";
import { assertProjectHasRecipe } from "../../results/trials";
import type { StoredSeries } from "../../series/queries/load-series";
import { getMailByMessageId } from "../../series/queries/series-accessors";
import { loadMailAttachment } from "../../series/queries/thread";
import { watchSeries } from "../../series/watch-series";
import { AppError } from "../../util/app-error";
import { throwBadInput } from "../../util/require-by-name";
import { loadConcern } from "../concerns/concern-queries";
import { toProbeView } from "./probe-outcomes";

interface ProbeScript {
  name: string;
  source: string;
  sourceMailId: number | null;
}

async function loadProbeScript(
  series: StoredSeries,
  { name = "", source = "", mail: messageId, attachment }: NewProbe,
): Promise<ProbeScript> {
  if (!messageId || !attachment) return { name, source, sourceMailId: null };
  const sourceMail = getMailByMessageId(series, messageId);
  const { filename, bytes } = await loadMailAttachment(sourceMail, attachment);
  return { name: name || sanitizeLine(filename ?? "", 200), source: bytes.toString(), sourceMailId: sourceMail.id };
}

function validateProbeScript({ name, source, ...script }: ProbeScript): ProbeScript {
  if (!detectProbeKind(name)) throwBadInput(`A probe must be a .sql, .spec or .sh file, but got "${name}".`);
  if (source.length > LIMITS.probeChars)
    throw new AppError("too-large", `${name} is over ${LIMITS.probeChars / KIB} KiB.`);
  if (/[\0\uFFFD]/.test(source.toWellFormed()))
    throwBadInput(`${name} is not UTF-8 text. Convert it to UTF-8, then add it as a file.`);
  if (!source.trim()) throwBadInput(`${name} is empty.`);
  return { ...script, name, source: source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n") };
}

/** Adds a probe and watches the series. A different script of the same name and mode is replaced only on request. */
export async function upsertProbe(
  series: StoredSeries,
  request: NewProbe,
  user: AuthenticatedUser,
): Promise<ProbeView> {
  const { concern: concernId, mode = null } = request;
  const script = validateProbeScript(await loadProbeScript(series, request));
  assertProjectHasRecipe(series, mode);
  if (concernId) await loadConcern(series, concernId, user);
  return getDb().$transaction(async (tx) => {
    await acquireAdvisoryLock(tx, "runs", series.projectId);
    // If `concernId` is set, ignore the probes of other concerns.
    const concernFilters = concernId ? [{ concernId }, { concernId: null }] : undefined;
    const sameNameProbes = await tx.probe.findMany({
      where: { mail: { seriesId: series.id }, name: script.name, mode, OR: concernFilters },
      orderBy: { id: "asc" },
    });
    const existing = sameNameProbes.find(({ source }) => source === script.source) ?? sameNameProbes[0];
    if (existing && existing.source !== script.source && !request.replaces)
      throw new AppError(
        "conflict",
        `A probe named ${script.name} already exists with a different script. Use another name, remove that probe, or run \`probe add\` with --replace.`,
      );
    const data = { ...script, mode, concernId };
    const probe = await (existing
      ? tx.probe.update({ where: { id: existing.id }, data })
      : tx.probe.create({ data: { ...data, mailId: series.anchorId } }));
    await watchSeries([series.id], tx);
    return toProbeView(probe);
  });
}

export function deleteProbe(seriesId: number, probeId: number): Promise<void> {
  return deleteFromSeriesAndReplan(seriesId, `probe ${probeId}`, (tx) =>
    tx.probe.deleteMany({ where: { id: probeId, mail: { seriesId } } }),
  );
}
