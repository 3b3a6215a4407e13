// usage: npm run bench -- review REPO LINES...
// Times the Changes page in Chromium, and comparisons against `git range-diff`, on versions that add LINES lines of C.
import { execFile, execFileSync } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { chromium, type Page } from "@playwright/test";
import type { SeriesView } from "../lib/api/schemas/series.ts";
import { computeMedian } from "../lib/statistics/signed-rank.ts";
import { runGit } from "./support/git.ts";
import { type BenchServer, importAndWaitForSeries, startServer } from "./support/server.ts";
import { generateVersionsMbox } from "./support/synthetic-versions.ts";
import { measureDurationMs } from "./support/timing.ts";

const VERSION_COUNT = 14;
const SCROLL_OPTIONS = { frames: 600, pixels: 120 };

type Measurements = Record<string, number>;

const computeMedians = (rounds: Measurements[]): Measurements =>
  Object.fromEntries(
    Object.keys(rounds[0] ?? {}).map((name) => [
      name,
      Number(computeMedian(rounds.map((round) => round[name] ?? 0)).toFixed(1)),
    ]),
  );

/** Each pair of versions is compared for the first time, so its first request is uncached. */
async function measureVersionComparisons(
  server: BenchServer,
  mirror: string,
  { id, versions }: SeriesView,
): Promise<Measurements> {
  const rounds: Measurements[] = [];
  for (let versionNumber = 2; versionNumber <= versions.length; versionNumber += 2) {
    const ranges = versions
      .slice(versionNumber - 2, versionNumber)
      .map(({ apply }) => `${apply.base}..${apply.commit}`);
    const fetchComparison = (): Promise<string> =>
      server.fetchText(`/api/v1/series/${id}/versions/${versionNumber}/changes?against=${versionNumber - 1}`);
    const rangeDiffMs = await measureDurationMs(() =>
      promisify(execFile)("git", ["--git-dir", mirror, "range-diff", ...ranges], { maxBuffer: 2 ** 30 }),
    );
    const firstRequestMs = await measureDurationMs(fetchComparison);
    rounds.push({
      "range-diff": rangeDiffMs,
      "first request": firstRequestMs,
      ratio: firstRequestMs / rangeDiffMs,
      "second request": await measureDurationMs(fetchComparison),
    });
  }
  return computeMedians(rounds);
}

async function measureFirstFileRenderMs(page: Page, { url }: SeriesView, version: number): Promise<number> {
  await page.goto("about:blank");
  await page.goto(`${url}/changes/${version}`, { waitUntil: "commit" });
  return page.evaluate(async () => {
    const waitForFrame = (): Promise<unknown> => new Promise(requestAnimationFrame);
    while (document.querySelectorAll("tr[data-stop]").length < 30) await waitForFrame();
    await waitForFrame();
    return performance.now();
  });
}

async function measureScrollFrames(page: Page): Promise<Measurements> {
  await page.getByText("Loading the rest").waitFor({ state: "detached" });
  const frameDurations = await page.evaluate(async ({ frames, pixels }) => {
    const times: number[] = [];
    while (times.length <= frames) {
      scrollBy(0, pixels);
      times.push(await new Promise<number>(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  }, SCROLL_OPTIONS);
  const getPercentile = (fraction: number): number =>
    Math.round(frameDurations.toSorted((a, b) => a - b)[Math.floor(fraction * (frameDurations.length - 1))] ?? 0);
  const renderedLineCount = await page.locator("tr[data-stop]").count();
  return {
    "lines rendered": renderedLineCount,
    "median frame": getPercentile(0.5),
    "95% of frames": getPercentile(0.95),
    "slowest frame": getPercentile(1),
  };
}

async function measureChangesPages(seriesByLabel: Map<string, SeriesView>): Promise<Record<string, Measurements>> {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  });
  const page = await browser.newPage();
  const rounds = new Map<string, Measurements[]>();
  const rows: Record<string, Measurements> = {};
  for (let version = 1; version <= VERSION_COUNT; version++) {
    for (const [name, series] of seriesByLabel) {
      rounds.set(name, [
        ...(rounds.get(name) ?? []),
        { "first file": await measureFirstFileRenderMs(page, series, version) },
      ]);
      if (version === VERSION_COUNT)
        rows[name] = { ...computeMedians(rounds.get(name) ?? []), ...(await measureScrollFrames(page)) };
    }
  }
  await browser.close();
  return rows;
}

export async function main([repoPath = "", ...sizes]: string[]): Promise<void> {
  const server = await startServer();
  try {
    const directory = dirname(server.writeFile("mbox", ""));
    const repo = join(directory, "upstream");
    runGit(directory, "clone", "-q", resolve(repoPath), repo);
    await server.runCliJson("project", "add", "review", "--repo", repo, "--public");
    const unrebasedSeries = new Map<string, SeriesView>();
    const comparisonTimes: Record<string, Measurements> = {};
    for (const rebases of [false, true]) {
      for (const lineCount of sizes) {
        const series = await importAndWaitForSeries(
          server,
          "review",
          generateVersionsMbox(repo, `copy-${lineCount}-${rebases}`, {
            lineCount: Number(lineCount),
            versionCount: VERSION_COUNT,
            rebases,
          }),
        );
        comparisonTimes[`${lineCount} lines${rebases ? ", rebased" : ""}`] = await measureVersionComparisons(
          server,
          join(directory, "repos/1.git"),
          series,
        );
        if (!rebases) unrebasedSeries.set(`${lineCount} lines`, series);
      }
    }
    console.log("Median milliseconds:");
    console.table(comparisonTimes);
    console.table(await measureChangesPages(unrebasedSeries));
  } finally {
    await server.stop();
  }
}
