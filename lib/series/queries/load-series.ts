import { type Transaction, withSnapshot } from "../../db/client";
import type { Prisma } from "../../db/generated/client";
import { createAsyncCache } from "../../util/async-cache";

const DERIVED_DATA_SELECT = {
  mailOrder: true,
  mails: { include: { patches: { omit: { addedLines: true, oldLines: true, symbols: true } } } },
  versions: { orderBy: { number: "asc" } },
  sidePatches: { orderBy: { position: "asc" } },
} as const satisfies Prisma.SeriesSelect;

type DerivedDataRow = Prisma.SeriesGetPayload<{ select: typeof DERIVED_DATA_SELECT }>;
export type StoredMail = DerivedDataRow["mails"][number];
export type StoredPatch = StoredMail["patches"][number] & { mail: StoredMail };
export type StoredVersion = Omit<DerivedDataRow["versions"][number], "otherSets"> & {
  mail: StoredMail;
  patches: StoredPatch[];
  otherSets: { branch: string; patches: StoredPatch[] }[];
};

/** Cached and shared between requests, so it must not be mutated. */
interface DerivedSeriesData {
  mailOrder: number[];
  /** In reading order. */
  mails: StoredMail[];
  versions: StoredVersion[];
  sidePatches: (StoredPatch & { set: number; reason: string })[];
}

export type StoredSeries = DerivedSeriesData & Prisma.SeriesGetPayload<{ include: { project: true } }>;

const MAX_CACHED_MAILS = 20_000;
const getCachedSeriesData = createAsyncCache<DerivedSeriesData>(
  "series",
  MAX_CACHED_MAILS,
  ({ mails }) => mails.length,
);

function getRequiredRow<Item>(items: ReadonlyMap<number, Item>, id: number): Item {
  const item = items.get(id);
  if (!item) throw new Error(`Row ${id} is missing from the loaded series data.`);
  return item;
}

function resolveRowReferences(row: DerivedDataRow): DerivedSeriesData {
  const mails = new Map(row.mails.map((mail) => [mail.id, mail]));
  const patches = new Map(row.mails.flatMap((mail) => mail.patches.map((patch) => [patch.id, { ...patch, mail }])));
  return {
    ...row,
    mails: row.mailOrder.map((id) => getRequiredRow(mails, id)),
    versions: row.versions.map((version) => ({
      ...version,
      mail: getRequiredRow(mails, version.mailId),
      patches: version.patchIds.map((id) => getRequiredRow(patches, id)),
      otherSets: (version.otherSets as { branch: string; patchIds: number[] }[]).map(({ branch, patchIds }) => ({
        branch,
        patches: patchIds.map((id) => getRequiredRow(patches, id)),
      })),
    })),
    sidePatches: row.sidePatches.map(({ patchId, set, reason }) => ({
      ...getRequiredRow(patches, patchId),
      set,
      reason,
    })),
  };
}

export async function loadSeriesBatchInTransaction(tx: Transaction, ids: readonly number[]): Promise<StoredSeries[]> {
  const { mailOrder, ...derivedRelations } = DERIVED_DATA_SELECT;
  const rows = await tx.series.findMany({
    where: { id: { in: [...ids] } },
    include: { project: true, ...derivedRelations },
  });
  const seriesById = new Map(rows.map((row) => [row.id, { ...row, ...resolveRowReferences(row) }]));
  return ids.map((id) => getRequiredRow(seriesById, id));
}

export async function loadSeriesInTransaction(tx: Transaction, id: number): Promise<StoredSeries> {
  const row = await tx.series.findUniqueOrThrow({
    where: { id },
    include: { project: true },
    omit: { mailOrder: true },
  });
  const loadDerivedData = async (): Promise<DerivedSeriesData> =>
    resolveRowReferences(await tx.series.findUniqueOrThrow({ where: { id }, select: DERIVED_DATA_SELECT }));
  return { ...row, ...(await getCachedSeriesData(`${id} ${row.revision}`, loadDerivedData)) };
}

export function loadSeries(id: number): Promise<StoredSeries> {
  return withSnapshot((tx) => loadSeriesInTransaction(tx, id));
}
