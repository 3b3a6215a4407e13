import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS, MIB } from "@/lib/config/limits";
import { createCostBenchmark } from "../support/benchmarks";
import {
  createFileDiff,
  createMail,
  createMbox,
  createMultipartBody,
  createTopicDiff,
  formatPatch,
} from "../support/mail-builders";
import { createFinishedSeries, createTestProject, createThreadMbox, createVersionMails } from "../support/project";
import { REPOSITORY_ROOT, TestServer } from "../support/test-server";

// A process that exceeds the heap limit crashes, and a case that exceeds the timeout fails.
const MAX_HEAP_MIB = 512;
const MAX_RESIDENT_MIB = 1200;
const CASE_TIMEOUT_SECONDS = 180;

const server = new TestServer({ NODE_OPTIONS: `--max-old-space-size=${MAX_HEAP_MIB}` });
let repo;
let caseCount = 0;

beforeAll(async () => {
  await server.start();
  repo = await createTestProject(server, "p");
  await server.runCommand("import", "p", server.writeFile(createThreadMbox("t", [repo.createDiff({ cost: "1\n" })])));
});
afterAll(() => server.remove());

const createArray = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const fetchErrorMessage = async (method, path, body) =>
  (await server.callApi(method, path, { body })).body.error?.message;
const importMail = (fields) =>
  server.runCommand(
    "import",
    "p",
    server.writeFile(createMbox([createMail({ id: `m${++caseCount}`, subject: `Case ${caseCount}`, ...fields })])),
  );
const importAndGetWarnings = async (fields) => (await importMail(fields)).warnings.join();
const importAndGetSeriesId = async (fields) => (await importMail(fields)).series[0].id;
const createAttachmentFields = (content, name = "a.patch") => ({ files: [{ name, content }] });
const createOversizedString = (limit) => "x".repeat(limit + 1);
const createHtmlFields = (html) => ({ content: `Content-Type: text/html\n\n${html}` });

async function runPatchedScripts(build, check = "echo ok - a") {
  const recipe = '[build.default]\nrun = "sh build"\n[test.unit]\nrun = "sh check"';
  const files = { build: "true\n", check: "echo ok - a\n", "a.c": "int a;\n" };
  return createFinishedSeries(
    server,
    `b${++caseCount}`,
    (projectRepo) => [projectRepo.createDiff({ build: `${build}\n`, check: `${check}\n`, "a.c": "int b;\n" })],
    { recipe, files },
  );
}

async function compareCommits(commits) {
  const projectRepo = await createTestProject(server, `c${++caseCount}`, { recipe: '[build.default]\nrun = "true"' });
  projectRepo.runGit("switch", "--quiet", "--create", "topic");
  for (const files of commits) projectRepo.commit(files);
  const { body } = await server.callApi("POST", `/projects/c${caseCount}/comparisons`, {
    body: { base: "main", refs: ["topic"] },
  });
  return body.error?.message ?? `${body.versions[0].patches.length} patches`;
}

async function sendUntilOverLimit(limit, send) {
  for (let index = 0; index < limit; index++) expect(await send(index)).toBeUndefined();
  return send(limit);
}

async function measureFailureDetailLengths(testCount, charCount) {
  const { id } = await runPatchedScripts(
    "true",
    `for n in $(seq ${testCount}); do echo not ok - t$n; yes '# a line of a long diff' | head -c ${charCount}; echo; done`,
  );
  return (await server.callApi("GET", `/series/${id}/versions/1/tests`)).body.failures.map(
    ({ detail }) => detail.length,
  );
}

/** For each limit: a function that exceeds it and returns what the user sees, and the expected pattern. */
const LIMIT_CASES = {
  importBytes: [
    async (limit) => {
      const filler = gzipSync(`${"x".repeat(1023)}\n`.repeat(64 * 1024));
      const file = Buffer.concat([
        gzipSync(createMbox([createMail({ id: "bomb" })])),
        ...createArray(limit / (64 * MIB) + 1, () => filler),
      ]);
      return (await server.tryCommand("import", "p", server.writeFile(file))).stderr;
    },
    /contains over 4 GiB/,
  ],
  mailBytes: [(limit) => importAndGetWarnings({ body: createOversizedString(limit) }), /over 64 MiB/],
  mimeDepth: [
    (limit) =>
      importAndGetWarnings({
        content: createArray(limit + 1, String).reduce(
          (inner, index) => createMultipartBody("mixed", [inner], `b${index}x`),
          "\nText.",
        ),
      }),
    /only its headers/,
  ],
  htmlChars: [(limit) => importAndGetWarnings(createHtmlFields("word ".repeat(limit / 4))), /HTML was cut/],
  htmlTags: [(limit) => importAndGetWarnings(createHtmlFields("<b>".repeat(limit + 1))), /HTML was cut/],
  unpackedBytes: [
    (limit) => importAndGetWarnings(createAttachmentFields(gzipSync(Buffer.alloc(limit + 1)), "a.patch.gz")),
    /unpacks to over 128 MiB/,
  ],
  archiveMembers: [
    async (limit) => {
      const files = createArray(limit + 1, (index) => server.writeFile("1", `members/${index}`));
      const { stdout: tar } = await execa("tar", ["-c", dirname(files[0])], { encoding: "buffer" });
      return importAndGetWarnings(createAttachmentFields(tar, "a.tar"));
    },
    /over 2000 files/,
  ],
  headerBytes: [
    async (limit) => String((await server.callApi("GET", `/series?${createOversizedString(limit)}`)).status),
    /^431$/,
  ],
  requestBytes: [
    (limit) => fetchErrorMessage("POST", "/series/1/concerns", { title: createOversizedString(limit) }),
    /over 2 MiB/,
  ],
  reportBytes: [
    async (limit) => {
      const { token } = await server.runCommand("worker", "token", "loud");
      return (
        await server.callApi("POST", "/leases/1/outcome", { token, body: { error: createOversizedString(limit) } })
      ).body.error.message;
    },
    /over 64 MiB/,
  ],
  logChars: [
    async (limit) => {
      const { versions } = await runPatchedScripts(`yes | head -c ${2 * limit}`);
      return (await server.callApi("GET", `/runs/${versions[0].build.run}`)).body.log.slice(limit - 10);
    },
    /^.{0,200}log cut at 4 MiB.{0,200}$/s,
  ],
  newWarnings: [
    async (limit) =>
      `${(await runPatchedScripts(`for n in $(seq ${2 * limit}); do echo "a.c:$n:1: warning: unused v$n"; done`)).versions[0].build.warnings.length}`,
    /^200$/,
  ],
  testDetailChars: [
    async (limit) => `${Math.floor((await measureFailureDetailLengths(1, 2 * limit))[0] / 1024)} KiB`,
    /^128 KiB$/,
  ],
  suiteDetailChars: [
    async (limit) =>
      `${Math.round((await measureFailureDetailLengths(100, limit / 64)).reduce((a, b) => a + b) / MIB)} MiB`,
    /^8 MiB$/,
  ],
  benchmarkCombinations: [
    (limit) =>
      fetchErrorMessage("POST", "/series/1/benchmarks", {
        source: createCostBenchmark(`params.n = [${createArray(limit + 1, String)}]`).replace("cat cost", "echo {{n}}"),
      }),
    /over the limit of 100/,
  ],
  benchmarkChars: [
    (limit) => fetchErrorMessage("POST", "/series/1/benchmarks", { source: createOversizedString(limit) }),
    /over 256 KiB/,
  ],
  benchmarkSecondsToFirstLook: [
    () =>
      fetchErrorMessage("POST", "/series/1/benchmarks", {
        source: `name = "Long"\nkind = "pgbench"\nparams.n = [${createArray(50, (index) => index + 1)}]\npgbench = { clients = "{{n}}", seconds = 600, builtin = "select-only" }`,
      }),
    /12 h/,
  ],
  comparedRefs: [
    (limit) =>
      fetchErrorMessage("POST", "/projects/p/comparisons", { base: "main", refs: createArray(limit + 1, String) }),
    /refs: .*20/,
  ],
  commitsPerRef: [
    (limit) => compareCommits(createArray(limit + 1, (index) => ({ cost: `step ${index}\n` }))),
    /^1 patches$/,
  ],
  filesPerRef: [
    (limit) => compareCommits([Object.fromEntries(createArray(limit + 1, (index) => [`f${index}`, "1\n"]))]),
    /^0 patches$/,
  ],
  bundleBytes: [
    (limit) => compareCommits([{ ".gitattributes": "large -delta\n", large: randomBytes(limit + MIB) }]),
    /over 200 MiB/,
  ],
  csvBytes: [
    async (limit) => {
      const id = await importAndGetSeriesId({
        files: [
          { name: "a.patch", content: createTopicDiff("csv") },
          { name: "a.csv", content: "1,2\n".repeat(limit / 4 + 1) },
        ],
      });
      return (await server.runCommand("claim", "add", id, `m${caseCount}@example.org`, "--attachment", 2)).tables[0]
        .problem;
    },
    /over 8 MiB/,
  ],
  patchesPerVersion: [
    async (limit) => {
      const id = await importAndGetSeriesId(
        createAttachmentFields(
          createArray(limit + 1, (index) => formatPatch(`Part ${index}`, createTopicDiff(`part${index}`))).join(""),
        ),
      );
      return (await server.runCommand("watch", id)).progress.summary;
    },
    /over 500 patches/,
  ],
  dailyVersionsPerProject: [
    async (limit) => {
      await server.runCommand("project", "add", "daily", "--repo", repo.path);
      const template = repo.createDiff({ cost: "COST\n" });
      const threads = createArray(limit / 10 + 1, (index) =>
        createVersionMails(
          `d${index}`,
          createArray(11, (version) => template.replace("COST", `${index} ${version}`)),
        ),
      );
      const { series } = await server.runCommand(
        "import",
        "daily",
        server.writeFile(createMbox(threads.map(([firstMail]) => firstMail))),
        "--watch",
      );
      await server.runCommand("import", "daily", server.writeFile(createMbox(threads.flat())));
      const versions = [];
      for (const { id } of series) versions.push(...(await server.waitForSeries(id)).versions.slice(1));
      return `${versions.filter(({ apply }) => apply.state === "applied").length} applied`;
    },
    /^100 applied$/,
  ],
  shownDiffLines: [
    async (limit) => {
      const id = await importAndGetSeriesId(
        createAttachmentFields(createFileDiff("long.txt", createArray(limit + 1, String))),
      );
      return JSON.stringify((await server.callApi("GET", `/series/${id}/versions/1/changes`)).body.files);
    },
    /"lines":null/,
  ],
  quotingLines: [
    async (limit) => {
      const id = await importAndGetSeriesId(createAttachmentFields(createTopicDiff("quoted")));
      const createQuotingBody = (word) => `> +int quoted_line_1;\n> +int quoted_line_2;\n\n${word}\n`;
      const patchMailId = `m${caseCount}`;
      await importMail({ replyTo: patchMailId, minute: 1, body: createQuotingBody("Early") });
      await importMail({ replyTo: patchMailId, minute: 2, body: "More.\n".repeat(limit) + createQuotingBody("Late") });
      return (await server.callApi("GET", `/series/${id}/versions/1/comments`)).body.map(({ text }) => text).join();
    },
    /^Early$/,
  ],
  noteChars: [
    (limit) => fetchErrorMessage("POST", "/series/1/concerns", { title: "t", note: createOversizedString(limit) }),
    /note: .*20000/,
  ],
  concernLines: [
    (limit) =>
      fetchErrorMessage("POST", "/series/1/concerns", { title: "t", path: "cost", line: 1, endLine: limit + 1 }),
    /at most 500 lines/,
  ],
  probeChars: [
    (limit) => fetchErrorMessage("POST", "/series/1/probes", { name: "a.sh", source: createOversizedString(limit) }),
    /over 256 KiB/,
  ],
  probeOutputChars: [
    async (limit) => {
      await server.runCommand("probe", "add", 1, server.writeFile(`yes | head -c ${2 * limit}; cat cost`, "long.sh"));
      return (await server.waitForSeries(1)).versions[0].probes[0].message;
    },
    /differs only .* after the point where it was truncated/,
  ],
  passwordChars: [
    (limit) => fetchErrorMessage("POST", "/account/password", { password: createOversizedString(limit - 2) }),
    /10 characters/,
  ],
  signInsPerMinute: [
    (limit) =>
      sendUntilOverLimit(limit, async () => {
        const headers = { "content-type": "application/json", origin: server.url };
        const response = await fetch(`${server.url}/api/auth/sign-in/email`, {
          method: "POST",
          headers,
          body: '{"email":"a@example.org","password":"wrong"}',
        });
        return response.status === 429 ? response.text() : undefined;
      }),
    /Too many requests/,
  ],
  searchChars: [(limit) => fetchErrorMessage("GET", `/series?search=${createOversizedString(limit)}`), /search: .*500/],
  searchTerms: [(limit) => fetchErrorMessage("GET", `/series?search=${"a+".repeat(limit + 1)}`), /at most 20 terms/],
  searchSeconds: [
    async (limit) => {
      const lockQuery = server.queryDatabase(`begin; lock "SeriesSearchIndex"; select pg_sleep(${limit + 5}); commit`);
      await expect
        .poll(() => server.queryDatabase("select from pg_stat_activity where wait_event = 'PgSleep'"))
        .toHaveLength(1);
      return (await Promise.all([fetchErrorMessage("GET", '/series?search="held+up"'), lockQuery]))[0];
    },
    /timed out after 10 s/,
  ],
  pageItems: [(limit) => fetchErrorMessage("GET", `/series?limit=${limit + 1}`), /limit: .*200/],
  symbolsPerPatch: [
    async (limit) => {
      await importMail(
        createAttachmentFields(
          createFileDiff(
            "many.c",
            createArray(limit + 1, (index) => `many${index};`),
          ),
        ),
      );
      const countMatches = async (index) => (await server.runCommand("search", `symbol:many${index}`)).length;
      return `${await countMatches(limit - 1)} ${await countMatches(limit)}`;
    },
    /^1 0$/,
  ],
  labelsPerSeries: [
    (limit) =>
      sendUntilOverLimit(limit, (index) => fetchErrorMessage("POST", "/series/1/labels", { name: `l${index}` })),
    /at most 20 labels/,
  ],
  savedFilters: [
    (limit) =>
      sendUntilOverLimit(limit, (index) =>
        fetchErrorMessage("POST", "/account/filters", { name: `f${index}`, filter: {} }),
      ),
    /50 saved filters/,
  ],
  sharedMemoryBytes: [
    async (limit) => (await runPatchedScripts(`fallocate -l ${limit + MIB} /dev/shm/large`)).versions[0].build.message,
    /No space left/,
  ],
  diskBytes: [
    async (limit) => (await runPatchedScripts(`truncate -s ${limit + 1} large`)).versions[0].build.message,
    /File (size limit|too large)/,
  ],
};

/** These need their own machine setup, clock or archive server. Each has a test file and text that it must contain. */
const LIMITS_TESTED_IN_OTHER_FILES = {
  fetchSilenceSeconds: ["test/integration/sources/link-import.test.ts", "PATCHBENCH_FETCH_TIMEOUT"],
  cacheBytes: ["test/integration/runs/runners.test.ts", "the cache keeps to its limit"],
  benchmarkMinutesAfterFirstLook: ["workers/runner/benchmark/rounds.test.ts", "the time limit"],
  planChars: ["test/integration/benchmarks/sql-benchmarks.test.ts", "a long plan is cut"],
  flameFrames: ["workers/runner/benchmark/call-tree.test.ts", "past the limit"],
  dailyVersionsPerSeries: ["test/integration/sources/polling.test.ts", "ten builds of a series in a day"],
  passwordAttemptsPerAccount: ["test/integration/accounts/sign-in.test.ts", "limited per account"],
  outputBytes: ["test/integration/security/sandbox.test.ts", "endless output"],
  processes: ["test/integration/security/sandbox.test.ts", "endless processes"],
  shareOfMemory: ["test/integration/security/sandbox.test.ts", "a great use of memory"],
};

const { sandbox, ...otherLimits } = LIMITS;
const ALL_LIMITS = { ...otherLimits, ...sandbox };

test("each limit has a test", () => {
  expect(Object.keys({ ...LIMIT_CASES, ...LIMITS_TESTED_IN_OTHER_FILES }).sort()).toEqual(
    Object.keys(ALL_LIMITS).sort(),
  );
  for (const [file, expectedText] of Object.values(LIMITS_TESTED_IN_OTHER_FILES))
    expect(readFileSync(join(REPOSITORY_ROOT, file), "utf8")).toContain(expectedText);
});

test.each(Object.keys(LIMIT_CASES))("exceeding %s", { timeout: CASE_TIMEOUT_SECONDS * 1000 }, async (name) => {
  const [exceedLimit, expectedPattern] = LIMIT_CASES[name];
  expect(await exceedLimit(ALL_LIMITS[name])).toMatch(expectedPattern);
  const nodeProcesses = server
    .listProcesses()
    .filter(({ command }) => command.startsWith(process.execPath) || command.startsWith("next"));
  const peakResidentMib = nodeProcesses.map(
    ({ pid }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024,
  );
  expect(peakResidentMib).toHaveLength(3);
  expect(Math.max(...peakResidentMib)).toBeLessThan(MAX_RESIDENT_MIB);
});
