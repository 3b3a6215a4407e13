// A C source fixture, and a thread whose versions edit it.

import { createStatements, joinLines } from "./diff-lines";
import { createMail, createMbox, formatPatch } from "./mail-builders";
import { TestRepository } from "./test-repository";

export const createFunctionLines = (name, body) => ["static void", `${name}(void)`, "{", ...body, "}", ""];

export const BASE_SOURCE_LINES = [
  ...createFunctionLines("first", createStatements("one", 12)),
  ...createFunctionLines("second", createStatements("two", 12)),
];

export const SNAPSHOT_LINE = "\tsnapshot = GetLatestSnapshot();";
export const createProbeFunctionBody = (line = SNAPSHOT_LINE) => [
  ...createStatements("before", 4),
  line,
  ...createStatements("after", 4),
];

/** Returns `base` with a new function inserted between its two functions. */
export const createSourceWithProbe = (line, name = "probe_key", base = BASE_SOURCE_LINES) =>
  joinLines(
    base.toSpliced(base.indexOf("second(void)") - 1, 0, ...createFunctionLines(name, createProbeFunctionBody(line))),
  );

export class TestThread {
  #versionCount = 0;
  #mailCount = 0;

  /** With `hasRepo: false`, the project has no repository. The test repository then only generates diffs. */
  static async create(server, name, { hasRepo = true, files = { "a.c": joinLines(BASE_SOURCE_LINES) } } = {}) {
    const repo = new TestRepository(server.directory, files);
    await server.runCommand("project", "add", name, ...(hasRepo ? ["--repo", repo.path] : []));
    return Object.assign(new TestThread(), { server, name, repo, hasRepo });
  }

  /** Imports the next mail of the thread, waits for the series to finish, and returns the Message-ID. */
  async sendMail({ watches = true, ...fields }) {
    const [id, minute] = [`${this.name}-${++this.#mailCount}`, this.#mailCount];
    const replyTo = minute > 1 ? `${this.name}-${minute - 1}` : undefined;
    const mail = createMail({ id, replyTo, minute, subject: `${replyTo ? "Re: " : ""}About ${this.name}`, ...fields });
    const flags = watches ? ["--watch"] : [];
    this.id = (
      await this.server.runCommand("import", this.name, this.server.writeFile(createMbox([mail])), ...flags)
    ).series[0].id;
    await this.server.waitForSeries(this.id);
    return `${id}@example.org`;
  }

  /** Sends a version based on HEAD. `patches` maps the subject of each patch to the files that it writes. */
  sendVersion(patches, fields) {
    const label = `v${++this.#versionCount}`;
    const files = this.repo.createStackedDiffs(...Object.values(patches)).map((diff, index) => ({
      name: `${label}-000${index + 1}-Change.patch`,
      content: formatPatch(Object.keys(patches)[index], diff),
    }));
    return this.sendMail({ files, body: `base-commit: ${this.repo.readHeadCommit()}`, ...fields });
  }

  async fetchSeriesResource(path) {
    const { status, body } = await this.server.callApi("GET", `/series/${this.id}${path}`);
    if (status !== 200) throw new Error(`GET /series/${this.id}${path} returned ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  runConcernCommand(command, ...args) {
    return this.server.runCommand("concern", command, this.id, ...args);
  }
}
