// usage: npm run bench -- dashboard FOLDER MBOX MAILS...
// Times pages, routes and commands on synthetic archives of MAILS mails each, with prose taken from MBOX.
// The archives are kept in the given directory, so that later runs skip the import.
import { execFile } from "node:child_process";
import { createWriteStream, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import type { SeriesListPage } from "../lib/api/schemas/dashboard.ts";
import type { SeriesView } from "../lib/api/schemas/series.ts";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import { type BenchServer, startServer } from "./support/server.ts";
import {
  generateArchive,
  getSyntheticFunctionName,
  getSyntheticWord,
  LONG_THREAD_NAME,
  MANY_VERSIONS_THREAD_NAME,
  MOST_ACTIVE_SENDER,
  readProseLines,
} from "./support/synthetic-archive.ts";
import { measureDurationMs, REQUEST_SAMPLE_COUNT } from "./support/timing.ts";

const CONCURRENT_READER_COUNT = 50;
const CONCURRENT_IMPORT_MAIL_COUNT = 3000;
const WARM_UP_ROUND_COUNT = 5;

type Workload = () => Promise<unknown>;
type PageWorkloadFactory = (path: string) => Workload;

async function importArchive(server: BenchServer, mails: Iterable<string>): Promise<void> {
  const file = server.writeFile("archive.mbox", "");
  await pipeline(mails, createWriteStream(file));
  await server.runCliJson("import", "list", file);
  rmSync(file);
}

/** Signs in as the list's most active sender. Returns a factory of page requests that send the session cookie. */
async function authenticateMostActiveSender(server: BenchServer): Promise<PageWorkloadFactory> {
  const { link } = await server.runCliJson<{ link: string }>("user", "link", MOST_ACTIVE_SENDER);
  const cookie = (await fetch(link, { redirect: "manual" })).headers.getSetCookie()[0]?.split(";")[0] ?? "";
  return (path) => async () => {
    const response = await fetch(server.url + path, { headers: { cookie } });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} returned HTTP ${response.status}.`);
    // The dashboard renders an error with status 200, but without the links to its views.
    if (/^\/($|\?)/.test(path) && !text.includes("view=needs-rebase"))
      throw new Error(`${path} rendered no series list.`);
  };
}

function createSearchQueries(proseLines: readonly string[]): Record<string, string> {
  const occurrencesByWord = Map.groupBy(proseLines.join(" ").match(/\b[a-z]{7,}\b/g) ?? [], String);
  const words = [...occurrencesByWord.keys()].sort(
    (a, b) => Number(occurrencesByWord.get(b)?.length) - Number(occurrencesByWord.get(a)?.length),
  );
  return {
    "a common word": String(words[3]),
    "a medium-frequency word": getSyntheticWord(150),
    "a rare word": getSyntheticWord(5000),
    "two words": `${words[10]} ${words[1000]}`,
    "a passage": `"${proseLines[100]?.split(" ").slice(1, 6).join(" ")}"`,
    "common words in an order that is rare": `"${words[3]} ${words[4]}"`,
    "a common phrase": '"we need to"',
    "a rare phrase of short words": '"in the case of the"',
    "an absent phrase whose parts are all common": '"this is not the"',
    "from:": "from:person20@example.org",
    "file:": "file:optimizer/plan",
    "symbol:": `symbol:${getSyntheticFunctionName(2000)}`,
    "a Message-ID": `${LONG_THREAD_NAME}-900@example.org`,
  };
}

async function createWorkloads(
  server: BenchServer,
  createPageWorkload: PageWorkloadFactory,
  proseLines: readonly string[],
): Promise<Record<string, Workload>> {
  const fetchSeriesId = async (name: string): Promise<number> =>
    (await server.callApi<SeriesView>(`/series/${name}-0@example.org`)).id;
  const [longThreadId, manyVersionsId] = [
    await fetchSeriesId(LONG_THREAD_NAME),
    await fetchSeriesId(MANY_VERSIONS_THREAD_NAME),
  ];
  const { items } = await server.callApi<SeriesListPage>("/series?limit=100");
  const typicalSeriesId = items.sort((a, b) => a.mails - b.mails)[items.length >> 1]?.id;
  const { next: lastPageCursor } = await server.callApi<SeriesListPage>("/series?order=asc&limit=31");
  const searches = Object.entries(createSearchQueries(proseLines)).map(([name, search]) => [
    `search: ${name}`,
    `/?${new URLSearchParams({ search })}`,
  ]);
  const paths: Record<string, string> = {
    "layout only": "/sign-up",
    dashboard: "/",
    ...Object.fromEntries(
      ["open", "ready", "regressed", "committed", "all"].map((view) => [`dashboard: ${view}`, `/?view=${view}`]),
    ),
    "dashboard: by size": "/?view=all&sort=size",
    "dashboard: last page": `/?view=all&after=${lastPageCursor}`,
    ...Object.fromEntries(searches),
    "series: typical": `/series/${typicalSeriesId}`,
    "series: 60 versions": `/series/${manyVersionsId}`,
    "series: 1,000 mails": `/series/${longThreadId}`,
    "all 60 versions": `/series/${manyVersionsId}?versions=all`,
    "thread of 1,000": `/series/${longThreadId}/thread`,
    ...Object.fromEntries(
      ["changes/25", "tests/25", "performance", "claims", "concerns", "review", "correct"].map((tab) => [
        `long thread: ${tab}`,
        `/series/${longThreadId}/${tab}`,
      ]),
    ),
    ...Object.fromEntries(["inbox", "results", "import", "runners", "account"].map((page) => [page, `/${page}`])),
    ...Object.fromEntries(
      ["series", "counts", "feeds/series", "projects/list/series", "metrics", "openapi.json"].map((route) => [
        `API ${route}`,
        `/api/v1/${route}`,
      ]),
    ),
    "API series of 1,000": `/api/v1/series/${longThreadId}`,
    "API mails of 1,000": `/api/v1/series/${longThreadId}/mails`,
  };
  const createCliWorkload =
    (...args: unknown[]): Workload =>
    () =>
      server.runCli(...args.map(String));
  return {
    ...Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, createPageWorkload(path)])),
    "node -e 0": () => promisify(execFile)(process.execPath, ["-e", "0"]),
    show: createCliWorkload("show", typicalSeriesId),
    "show 60 versions": createCliWorkload("show", manyVersionsId),
    "search command": createCliWorkload("search", getSyntheticWord(150)),
    "list --view open": createCliWorkload("list", "list", "--view", "open"),
    diff: createCliWorkload("diff", manyVersionsId, 59, 60),
  };
}

/** Returns the CPU time of process `pid` and all of its descendants. */
function readProcessTreeCpuMs(pid: number): number {
  const tasks = readdirSync(`/proc/${pid}/task`).map((task) => `/proc/${pid}/task/${task}`);
  const processCpuMs = tasks.reduce(
    (sum, task) => sum + Number.parseInt(readFileSync(`${task}/schedstat`, "utf8"), 10) / 1e6,
    0,
  );
  const children = tasks.flatMap((task) => readFileSync(`${task}/children`, "utf8").match(/\d+/g) ?? []);
  return children.reduce((sum, child) => sum + readProcessTreeCpuMs(Number(child)), processCpuMs);
}

/** Interleaves the archive sizes and the baseline workload, so that noise affects them equally. */
async function measureWorkloads(
  sizes: readonly string[],
  workloadsBySize: readonly Record<string, Workload>[],
): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  const largestWorkloads = workloadsBySize.at(-1) ?? {};
  let baselineName = "layout only";
  for (let round = 0; round < 100; round++)
    for (const workloads of workloadsBySize) await workloads[round % 2 ? "dashboard" : "series: typical"]?.();
  for (const name of Object.keys(largestWorkloads)) {
    if (name === "node -e 0") baselineName = name;
    const interleavedWorkloads = [
      ...workloadsBySize.map((workloads) => workloads[name]),
      largestWorkloads[baselineName],
    ] as Workload[];
    const times = interleavedWorkloads.map((): number[] => []);
    for (let round = 0; round < WARM_UP_ROUND_COUNT + REQUEST_SAMPLE_COUNT; round++)
      for (const [index, workload] of interleavedWorkloads.entries())
        times[index]?.push(await measureDurationMs(workload));
    const medians = times.map((durations) => computeMedian(durations.slice(WARM_UP_ROUND_COUNT)));
    const [smallestMs = 0, largestMs = 0, baselineMs = 0] = [medians[0], medians.at(-2), medians.at(-1)];
    const measurements = {
      ...Object.fromEntries(sizes.map((size, index) => [size, medians[index]])),
      first: times.at(-2)?.[0],
      growth: largestMs / smallestMs,
      "to baseline": largestMs / baselineMs,
    };
    rows[name] = Object.fromEntries(
      Object.entries(measurements).map(([column, value]) => [column, Number(value?.toPrecision(3))]),
    );
  }
  console.table(rows);
}

async function measureReadsDuringImport(
  server: BenchServer,
  workloads: Record<string, Workload>,
  proseLines: readonly string[],
): Promise<void> {
  const pages = Object.entries(workloads).filter(([name]) => /^(dashboard|series|search):(?! an absent)/.test(name));
  const [times, failures]: [number[], string[]] = [[], []];
  let isImporting = true;
  const readers = Array.from({ length: CONCURRENT_READER_COUNT }, async (_, readerIndex) => {
    for (let requestIndex = readerIndex; isImporting; requestIndex++)
      await measureDurationMs(pages[requestIndex % pages.length]?.[1] as Workload).then(
        (time) => times.push(time),
        (error) => failures.push(error.message),
      );
  });
  const seconds =
    (await measureDurationMs(() =>
      importArchive(server, generateArchive(CONCURRENT_IMPORT_MAIL_COUNT, proseLines, Date.now().toString(36))),
    )) / 1000;
  isImporting = false;
  await Promise.all(readers);
  console.log(
    `${CONCURRENT_READER_COUNT} readers during an import of ${seconds.toFixed(0)} s: ${times.length} pages, median ${computeMedian(times).toFixed(0)} ms, slowest ${Math.max(...times).toFixed(0)} ms, ${failures.length} failed.`,
    ...new Set(failures),
  );
}

export async function main([dataDirectory = "", mbox = "", ...sizes]: string[]): Promise<void> {
  // Loading extra CA certificates would slow `node -e 0` as much as a command, and so understate the ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const proseLines = readProseLines(mbox);
  const servers: BenchServer[] = [];
  const workloadsBySize: Record<string, Workload>[] = [];
  try {
    for (const size of sizes) {
      const server = await startServer({ persistentDirectory: join(dataDirectory, size) });
      servers.push(server);
      if ((await server.runCliJson<unknown[]>("project", "list")).length === 0) {
        await server.runCliJson("project", "add", "list");
        await server.runCliJson("user", "add", MOST_ACTIVE_SENDER);
        console.log(
          `Imported ${size} mails in ${Math.round((await measureDurationMs(() => importArchive(server, generateArchive(Number(size), proseLines)))) / 1000)} s.`,
        );
      }
      workloadsBySize.push(await createWorkloads(server, await authenticateMostActiveSender(server), proseLines));
    }
    await measureWorkloads(sizes, workloadsBySize);
    const [server, largestWorkloads] = [servers.at(-1) as BenchServer, workloadsBySize.at(-1) ?? {}];
    const initialCpuMs = readProcessTreeCpuMs(server.pid);
    for (let request = 0; request < 200; request++) await largestWorkloads["dashboard: open"]?.();
    console.log(
      `The dashboard takes ${((readProcessTreeCpuMs(server.pid) - initialCpuMs) / 200).toFixed(1)} ms of CPU, including the database.`,
    );
    await measureReadsDuringImport(server, largestWorkloads, proseLines);
  } finally {
    for (const server of servers) await server.stop();
  }
}
