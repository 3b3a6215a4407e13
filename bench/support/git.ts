import { execFileSync } from "node:child_process";

const GIT_IDENTITY_ARGS = ["-c", "user.name=Author", "-c", "user.email=author@example.org"];

export function runGit(repo: string, ...args: string[]): string {
  return execFileSync("git", ["-C", repo, ...GIT_IDENTITY_ARGS, ...args], { encoding: "utf8", maxBuffer: 2 ** 30 });
}
