import { afterAll, beforeAll, expect, test } from "vitest";
import { createTestProject, createThreadMbox } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
const SERIES_MESSAGE_ID = "t-1@example.org";
let repo;

beforeAll(async () => {
  await server.start("--no-worker");
  repo = await createTestProject(server, "p");
  await server.runCommand("import", "p", server.writeFile(createThreadMbox("t", [repo.createDiff({ cost: "1\n" })])));
});
afterAll(() => server.remove());

test.each([
  [
    "a file that is not mail",
    () => ["import", "p", server.writeFile("Dear diary\n", "notes")],
    /notes: This is not mail/,
  ],
  ["an empty file", () => ["import", "p", server.writeFile("")], /it is empty/],
  ["a missing file", () => ["import", "p", "./nowhere.mbox"], /Cannot read .*nowhere.mbox \(no such file/],
  ["a missing project", () => ["import", "q", server.writeFile("")], /Project "q" not found/],
  ["a missing repository", () => ["project", "add", "r", "--repo", "/no/repo"], /Cannot read the git repository \/no/],
  ["a missing branch", () => ["project", "add", "r", "--repo", repo.path, "--branch", "x"], /no branch x.*: main/],
  ["a project that exists", () => ["project", "add", "p"], /The project p exists/],
  ["an invalid recipe", () => ["project", "add", "r", "--recipe", server.writeFile("[build")], /the recipe: line 1/],
  [
    "an invalid benchmark",
    () => ["bench", "add", SERIES_MESSAGE_ID, server.writeFile('name = "b"\nkind = "sql"')],
    /run: is missing/,
  ],
  ["a missing series", () => ["show", "999"], /Series "999" not found/],
  ["a missing version", () => ["concern", "add", SERIES_MESSAGE_ID, "--title", "t", "--version", 7], /no version 7/],
  [
    "a missing path",
    () => ["concern", "add", SERIES_MESSAGE_ID, "--title", "t", "--path", "x", "--line", 1],
    /no file x/,
  ],
  ["an unknown flag", () => ["show", SERIES_MESSAGE_ID, "--jsno"], /unknown option '--jsno'/],
])("%s is rejected with exit status 2 and a specific error", async (_, createArgs, expectedError) => {
  expect(await server.tryCommand(...createArgs())).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(expectedError),
  });
});

test("an invalid file does not prevent the import of valid files", async () => {
  const validFile = server.writeFile(createThreadMbox("good", [repo.createDiff({ cost: "2\n" })]));
  expect((await server.tryCommand("import", "p", server.writeFile("junk"), validFile)).exitCode).toBe(2);
  expect((await server.runCommand("show", "good-1@example.org")).versions).toHaveLength(1);
});

test("`wait` times out with exit status 1 if there is no runner", async () => {
  await server.runCommand("watch", SERIES_MESSAGE_ID);
  const { exitCode, stderr } = await server.tryCommand("wait", SERIES_MESSAGE_ID, "--timeout", 1);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Not finished after 1 s")]);
});

test("a second server on the same data directory fails to start, and the first keeps running", async () => {
  expect((await server.tryCommand("serve", "--port", 0)).stderr).toMatch(/A server is running on .* already/);
  expect((await server.callApi("GET", "/health")).status).toBe(200);
});
