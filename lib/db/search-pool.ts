import pg from "pg";
import { requireEnvironmentVariable } from "../config/environment";
import { LIMITS } from "../config/limits";
import { AppError } from "../util/app-error";
import { createSingleton } from "../util/singleton";
import type { Prisma } from "./generated/client";

const QUERY_CANCELED_SQLSTATE = "57014";

// The planner ignores the cost of reading long values, and would scan every series' terms instead of their index.
const SEARCH_SESSION_OPTIONS = `-c TimeZone=UTC -c enable_seqscan=off -c jit=off -c max_parallel_workers_per_gather=0 -c statement_timeout=${LIMITS.searchSeconds}s`;

/** A separate pool, so that slow searches block no other query. The pool discards broken connections. */
const getSearchPool = createSingleton("search pool", () =>
  new pg.Pool({
    connectionString: requireEnvironmentVariable("DATABASE_URL"),
    options: SEARCH_SESSION_OPTIONS,
    max: 5,
  }).on("error", () => {}),
);

/** Runs a series list or search query, with a timeout of `LIMITS.searchSeconds`. */
export async function runSearchQuery<Row>({ text, values }: Prisma.Sql): Promise<Row[]> {
  try {
    return (await getSearchPool().query(text, values)).rows;
  } catch (error) {
    if ((error as pg.DatabaseError).code !== QUERY_CANCELED_SQLSTATE) throw error;
    throw new AppError("too-large", `The search timed out after ${LIMITS.searchSeconds} s. Use more specific terms.`);
  }
}
