// Generates series of a given size from the C files of a repository.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runGit } from "./git.ts";

const EDITED_LINE_INTERVAL = 50;
const LINES_PER_FILE = 2000;

function readSourceLines(repo: string, lineCount: number): Map<string, string[]> {
  const files = new Map<string, string[]>();
  let remainingLineCount = lineCount;
  for (const path of runGit(repo, "ls-files", "*.c").trim().split("\n")) {
    const fileLines = readFileSync(join(repo, path), "utf8")
      .split("\n")
      .slice(0, Math.min(remainingLineCount, LINES_PER_FILE));
    if (remainingLineCount > 0) files.set(`copies/${path}`, fileLines);
    remainingLineCount -= fileLines.length;
  }
  return files;
}

/**
 * Each version adds the same files with different lines edited. With `rebases`, the branch advances after each version.
 */
export function generateVersionsMbox(
  repo: string,
  name: string,
  { lineCount = 0, versionCount = 0, rebases = false },
): string {
  const files = readSourceLines(repo, lineCount);
  const mails = Array.from({ length: versionCount }, (_, version) => {
    const base = runGit(repo, "rev-parse", "HEAD").trim();
    for (const [path, fileLines] of files) {
      mkdirSync(dirname(join(repo, path)), { recursive: true });
      const edited = fileLines.map((line, index) =>
        index % EDITED_LINE_INTERVAL === version ? `${line} /* ${name} */` : line,
      );
      writeFileSync(join(repo, path), `${edited.join("\n")}\n`);
    }
    runGit(repo, "add", "copies");
    runGit(repo, "commit", "-qm", name);
    const headers = [
      `Message-ID: <${version}.${name}@example.org>`,
      ...(version > 0 ? [`In-Reply-To: <0.${name}@example.org>`] : []),
    ];
    const mail = runGit(
      repo,
      "format-patch",
      "-1",
      "--stdout",
      `-v${version + 1}`,
      `--base=${base}`,
      ...headers.map((line) => `--add-header=${line}`),
    );
    runGit(repo, "reset", "-q", "--hard", base);
    if (rebases) {
      writeFileSync(join(repo, "upstream"), `${name} ${version}\n`);
      runGit(repo, "add", "upstream");
      runGit(repo, "commit", "-qm", "Advance the branch");
    }
    return mail;
  });
  return mails.join("");
}
