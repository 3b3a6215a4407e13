import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";

const GIT_IDENTITY = { NAME: "Maintainer", EMAIL: "maintainer@example.org" };
const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) =>
      Object.entries(GIT_IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
    ),
  ),
};

/** A real git repository. `files` arguments map paths to contents; null deletes the file. */
export class TestRepository {
  constructor(parentDirectory, files) {
    this.path = mkdtempSync(join(parentDirectory, "repo-"));
    this.runGit("init", "--quiet", "--initial-branch=main");
    this.commit(files);
  }

  runGit(...args) {
    return execaSync("git", args, { cwd: this.path, env: GIT_ENV, stripFinalNewline: false }).stdout;
  }

  readHeadCommit() {
    return this.runGit("rev-parse", "HEAD").trim();
  }

  #stage(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    }
    this.runGit("add", "--all");
  }

  commit(files, message = "Change files") {
    this.#stage(files);
    this.runGit("commit", "--quiet", "--allow-empty", "--message", message);
    return this.readHeadCommit();
  }

  /** Returns one diff per change, each on top of the last. Moves no branch, since a server may be reading it. */
  createStackedDiffs(...changes) {
    this.runGit("checkout", "--quiet", "--detach");
    const diffs = changes.map((files) => this.runGit("show", "--format=", this.commit(files)));
    this.runGit("checkout", "--quiet", "-");
    return diffs;
  }

  /** Returns the diff that writing `files` would produce, and leaves the work tree unchanged. */
  createDiff(files) {
    this.#stage(files);
    const diff = this.runGit("diff", "--cached", "--binary");
    this.runGit("reset", "--quiet", "--hard");
    return diff;
  }
}
