import type { Transaction } from "./client";
import { Prisma } from "./generated/client";

/** Inserts `rows` in one statement, several times faster than createMany. The first row determines the columns. */
export async function insertRows(tx: Transaction, table: Prisma.ModelName, rows: readonly object[]): Promise<void> {
  if (!rows[0]) return;
  const tableName = Prisma.raw(`"${table}"`);
  const columns = Prisma.raw(
    Object.keys(rows[0])
      .map((column) => `"${column}"`)
      .join(", "),
  );
  await tx.$executeRaw`insert into ${tableName} (${columns})
    select ${columns} from jsonb_populate_recordset(null::${tableName}, ${JSON.stringify(rows)}::jsonb)`;
}

/**
 * Reserves `count` IDs for rows that must reference each other before they are inserted.
 * Returns a function that yields the next ID on each call.
 */
export async function reserveIds(tx: Transaction, table: Prisma.ModelName, count: number): Promise<() => number> {
  const [row] = await tx.$queryRaw<{ ids: number[] | null }[]>`
    with sequence as materialized (select pg_get_serial_sequence(${`"${table}"`}, 'id')::regclass as name)
    select array_agg(nextval(name)::int) as ids from sequence, generate_series(1, ${count}::int)`;
  const ids = (row?.ids ?? []).values();
  return () => {
    const id = ids.next().value;
    if (id === undefined) throw new Error(`All ${count} IDs reserved for ${table} are used.`);
    return id;
  };
}
