import { createMail, createMbox, createTopicDiff, formatPatch } from "./mail-builders";
import { TestRepository } from "./test-repository";

/** The "program" is a shell script, so that builds are fast. */
export const PROJECT_FILES = {
  "program.sh": ["# Prints a greeting.", "", "greeting=hello", "", "", "", "", "echo $greeting", ""].join("\n"),
  cost: "100\n",
  "tests/greets": "hello\n",
};

export const PROJECT_RECIPE = `
[build.default]
run = "sh -n program.sh && cp program.sh program"
bindir = "BINDIR"

[test.unit]
run = '''
for test in tests/*; do
  if sh program | diff -u $test - >/tmp/diff; then echo "ok - \${test#*/}"; else echo "not ok - \${test#*/}"; sed 's/^/# /' /tmp/diff; fi
done
'''
`;

export const createGreetingChange = (word) => ({ "program.sh": PROJECT_FILES["program.sh"].replace("hello", word) });

/** Returns a `createDiffs` callback with one version per value of the file `cost`. */
export const createCostDiffs =
  (...costs) =>
  (repo) =>
    costs.map((cost) => repo.createDiff({ cost: `${cost}\n` }));

/** Returns the file `notes` with 30 numbered lines. `replacements` maps line numbers to other text. */
export const createNotes = (replacements = {}) => ({
  notes: Array.from({ length: 30 }, (_, index) => `${replacements[index + 1] ?? `line ${index + 1}`}\n`).join(""),
});

/** Adds a project with a new repository, and returns the repository. */
export async function createTestProject(
  server,
  name,
  { recipe = PROJECT_RECIPE, flags = [], files = PROJECT_FILES } = {},
) {
  const repo = new TestRepository(server.directory, files);
  await server.runCommand("project", "add", name, "--repo", repo.path, "--recipe", server.writeFile(recipe), ...flags);
  return repo;
}

/** Creates one version mail per item of `diffs` (a diff or an array), with Message-IDs NAME-1@example.org etc. */
export function createVersionMails(name, diffs, { headers } = {}) {
  return diffs.map((diff, index) =>
    createMail({
      id: `${name}-${index + 1}`,
      replyTo: index > 0 ? `${name}-${index}` : undefined,
      subject: `${index > 0 ? "Re: " : ""}About ${name}`,
      minute: index,
      files: [diff].flat().map((patchDiff, patchIndex) => ({
        name: `v${index + 1}-000${patchIndex + 1}-Change.patch`,
        content: formatPatch(`Change the program${" more".repeat(patchIndex)}`, patchDiff),
      })),
      headers,
    }),
  );
}

export const createThreadMbox = (name, diffs) => createMbox(createVersionMails(name, diffs));

/** Creates `count` version mails for a project without a repository. */
export const createPlaceholderVersionMails = (name, count, options) =>
  createVersionMails(
    name,
    Array.from({ length: count }, (_, revision) => createTopicDiff("feature", revision)),
    options,
  );

/** Adds a project, then imports and watches a thread of the diffs that `createDiffs(repo)` returns. */
export async function createWatchedSeries(server, name, createDiffs, options) {
  const repo = await createTestProject(server, name, options);
  const { series } = await server.runCommand(
    "import",
    name,
    server.writeFile(createThreadMbox(name, createDiffs(repo))),
    "--watch",
  );
  return { repo, id: series[0].id };
}

/** Like `createWatchedSeries`, but waits for the series to finish and returns it. */
export async function createFinishedSeries(server, name, createDiffs, options) {
  const { repo, id } = await createWatchedSeries(server, name, createDiffs, options);
  return { repo, ...(await server.waitForSeries(id)) };
}
