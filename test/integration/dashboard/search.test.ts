import { afterAll, beforeAll, expect, test } from "vitest";
import { createFileDiff, createMail, createMbox, createTopicDiff, formatPatch } from "../../support/mail-builders";
import { TestServer } from "../../support/test-server";

const server = new TestServer();

const createFunctionDiff = (path, name, line) =>
  createFileDiff(path, [line], { context: ["\tint count;"] }).replace(/ @@\n/, ` @@ ${name}(void)\n`);
const createProposalMail = (id, patch, fields) =>
  createMail({
    id,
    subject: `About ${id}`,
    files: [{ name: "v1-0001-Change.patch", content: formatPatch(`Change ${id}`, patch) }],
    ...fields,
  });

const MAILS = [
  createProposalMail(
    "scan",
    createFunctionDiff("src/executor/nodeSeqscan.c", "SeqNext", "\tslot = GetLatestSnapshot();"),
    {
      body: "Batching makes queries faster.",
    },
  ),
  createMail({
    id: "scan-reply",
    replyTo: "scan",
    minute: 1,
    body: "> A quoted walrus.\n\nThe lock mode in heap_insert is wrong.",
    headers: { From: "Sécond Reviewer <second@lab.example>" },
  }),
  createProposalMail("cost", createFunctionDiff("src/executor/nodeSeqscan.c", "SeqNext", "\tcost = 2;"), {
    from: "planner",
    minute: 2,
    body: "This mode takes no lock. We insert into the heap. <b>100%</b>",
  }),
  createProposalMail("docs", createFunctionDiff("src/parser/gram.c", "SeqNext", "\tparse();"), {
    minute: 3,
    subject: "Why not",
    body: "A Café, “ПРИВЕТ”\nworld; red green, and green blue.",
  }),
];

beforeAll(async () => {
  await server.start("--no-worker");
  await server.runCommand("project", "add", "p");
  await server.runCommand("import", "p", server.writeFile(createMbox(MAILS)));
  await server.runCommand(
    "concern",
    "add",
    "cost@example.org",
    "--title",
    "Deadlock under load",
    "--topic",
    "snapshot semantics",
  );
  await server.runCommand("concern", "add", "docs@example.org", "--title", "Unpublished suspicion", "--draft");
  await server.waitForSummaries();
});
afterAll(() => server.remove());

const fetchSeriesPage = async (query) => (await server.callApi("GET", `/series?${new URLSearchParams(query)}`)).body;
const [SCAN, COST, DOCS] = ["About scan", "About cost", "Why not"];

test.each([
  ["query", [SCAN], "Batching makes [queries] faster."],
  ["the BATCHES of", [SCAN], "[Batching] makes queries faster."],
  ["lock mode", [COST, SCAN], "This [mode] takes no [lock]. We insert into the heap. <b>100%</b>"],
  ['"lock mode"', [SCAN], "The [lock mode] in heap_insert is wrong."],
  ['"takes no lock"', [COST], "This mode [takes no lock]. We insert into the heap. <b>100%</b>"],
  ['"takes a lock"', []],
  ['"into the"', [COST]],
  ['"ock mod"', []],
  ['"in heap insert is"', [SCAN], "The lock mode [in heap_insert is] wrong."],
  ['"change COST"', [COST]],
  ['"why not"', [DOCS], "[Why not]"],
  ['"cafe привет world"', [DOCS], "A [Café, “ПРИВЕТ” world]; red green, and green blue."],
  ['"red green blue"', []],
  ['-"red green blue" -"lock mode"', [DOCS, COST]],
  ['"query ="', [SCAN]],
  ["heap_insert", [SCAN], "The lock mode in [heap_insert] is wrong."],
  ["lock -batching", [COST]],
  ["walrus", []],
  ['"a @@ a"', []],
  ["not", [DOCS]],
  ["GetLatestSnapshot()", [SCAN], "slot = [GetLatestSnapshot]();"],
  ["symbol:seqnext", [DOCS, COST, SCAN], "[SeqNext](void)"],
  ["symbol:GetLatest", []],
  ["file:executor/", [COST, SCAN], "src/[executor]/nodeSeqscan.c"],
  ["file:b/src/parser/gram.c", [DOCS]],
  ["nodeSeqscan.c:120", [COST, SCAN]],
  ["file:exec", []],
  ['from:"second reviewer"', [SCAN], "The lock mode in heap_insert is wrong."],
  ["from:lab.example", [SCAN]],
  ["SECOND@lab.example", [SCAN]],
  ["author:second", []],
  ["author:planner is:needs-author", [COST]],
  ["topic:snapshot", [COST], "Deadlock under load · [snapshot] semantics"],
  ['"deadlock under load"', [COST]],
  ["suspicion", []],
  ["<scan-reply@example.org>", [SCAN], "The lock mode in heap_insert is wrong."],
  ["https://lists.example.org/devel/scan-reply%40example.org/", [SCAN]],
  ["'); drop table \\ % \0 :* &", []],
])("%s finds %j", async (search, expectedTitles, expectedSnippet) => {
  const { items } = await fetchSeriesPage({ search });
  expect(items.map(({ title }) => title)).toEqual(expectedTitles);
  if (expectedSnippet)
    expect(items[0].match.parts.map((part, index) => (index % 2 ? `[${part}]` : part)).join("")).toBe(expectedSnippet);
});

test("a series lists the open series that change the same function in the same file", async () => {
  expect((await server.fetchSeries("scan")).overlaps).toEqual([{ id: 2, title: COST, functions: ["SeqNext"] }]);
  await server.runCommand("close", "cost@example.org");
  await server.waitForSummaries();
  expect((await server.fetchSeries("scan")).overlaps).toEqual([]);
});

test("`search` prints the snippet, and accepts a phrase whose quotes the shell removed", async () => {
  const { stdout } = await server.tryCommand(
    "search",
    "from:Second Reviewer",
    "wrong",
    "-is:committed",
    "-takes no lock",
  );
  expect(stdout).toMatch(/^Series .*Title\n1 .*About scan\n {4}Sécond Reviewer: The lock mode/);
  expect(await server.tryCommand("search", "is:redy")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("ready"),
  });
});

test("cursors visit each series once in every sort order, in both directions and across an import", async () => {
  await server.runCommand("project", "add", "many");
  const createAddedLines = (index) =>
    Array.from({ length: 1 + (index % 3) }, (_, lineIndex) => `int many_${index}_${lineIndex};`);
  await server.runCommand(
    "import",
    "many",
    server.writeFile(
      createMbox(
        Array.from({ length: 11 }, (_, index) =>
          createProposalMail(`m${index}`, createFileDiff(`${index}.c`, createAddedLines(index)), {
            minute: index >> 2,
          }),
        ),
      ),
    ),
  );
  for (const sort of ["updated", "title", "size", "gain", "concerns"]) {
    for (const order of ["asc", "desc"]) {
      const query = { project: "many", sort, order, limit: 4 };
      const pages = [await fetchSeriesPage(query)];
      while (pages.at(-1).next) pages.push(await fetchSeriesPage({ ...query, after: pages.at(-1).next }));
      expect(pages.flatMap(({ items }) => items)).toEqual((await fetchSeriesPage({ ...query, limit: 200 })).items);
      expect(await fetchSeriesPage({ ...query, before: pages[2].previous })).toEqual(pages[1]);
      expect(await fetchSeriesPage({ ...query, before: pages[1].previous })).toEqual(pages[0]);
    }
  }
  expect(
    (await fetchSeriesPage({ project: "many", sort: "size" })).items.map(({ version }) => version.added).join(""),
  ).toBe("33322221111");
  const firstPage = await fetchSeriesPage({ project: "many", limit: 4 });
  await server.runCommand(
    "import",
    "many",
    server.writeFile(createMbox([createProposalMail("late", createTopicDiff("late"), { minute: 99 })])),
  );
  expect((await fetchSeriesPage({ project: "many", after: firstPage.next })).items).toHaveLength(7);
  expect(await server.runCommand("list", "many")).toHaveLength(12);
  expect((await fetchSeriesPage({ sort: "size", after: firstPage.next })).error.code).toBe("bad-input");
});
