import type { Command } from "commander";

/** The examples at the end of each command's help. A test checks that each of them parses. */
export const HELP_EXAMPLES: Record<string, string[]> = {
  "": [
    "serve --example",
    "project add pg --repo ~/src/postgres --recipe postgres",
    "import pg thread.mbox --watch",
    "show 12",
    "help import",
  ],
  serve: ["serve --port 8080 --no-worker"],
  backup: ["backup patchbench.dump"],
  restore: ["restore patchbench.dump"],
  doctor: ["doctor --runner"],
  worker: ["worker token big-box", "worker run --server https://patchbench.example.org"],
  project: [
    "project add pg --repo ~/src/postgres --recipe postgres --archive https://www.postgresql.org",
    "project set pg --public",
  ],
  import: ["import pg thread.mbox --watch", "import pg ~/Maildir/hackers", "import pg probe-1@example.org"],
  list: ["list pg --view ready", "list pg --search 'file:src/backend/executor -is:committed' --sort size"],
  search: ["search snapshot symbol:GetLatestSnapshot", "search 'from:reviewer@example.org \"lock mode\" is:open'"],
  todo: ["todo"],
  inbox: ["inbox --read"],
  filter: ["filter save planner --view open --search file:optimizer", "filter show planner"],
  results: ["results pg", "results pg 'Bulk insert, key=int'"],
  compare: ["compare pg master batching batching-v2"],
  show: ["show 12", "show probe-1@example.org --json"],
  watch: ["watch 12"],
  wait: ["wait 12 --timeout 3600"],
  tests: ["tests 12", "tests 12 --version v3"],
  accept: ["accept 12 uncompiled-files"],
  retry: ["retry 12"],
  apply: ["apply 12", "apply 12 --version v3 --keep"],
  diff: ["diff 12 v2 v3", "diff 12 1 --stat"],
  label: ["label 12 planner", "label 12 planner --remove"],
  take: ["take 12"],
  close: ["close 12 --reason 'Superseded by series 40'"],
  subscribe: ["subscribe 12"],
  done: ["done 12"],
  trial: ["trial add 12 --under valgrind --only regress/foreign_key"],
  bench: ["bench add 12 insert.toml", "bench export 12 --format csv"],
  study: ["study prefixes 12", "study flames 12 --benchmark 'Bulk insert' --param key=int"],
  claim: ["claim add 12 timings@example.org --attachment 1"],
  run: ["run list", "run log 340 --follow"],
  concern: [
    "concern add 12 --title 'Wrong snapshot?' --topic 'snapshot semantics' --symbol RI_FKey_check",
    "concern set 12 3 verified",
  ],
  probe: ["probe add 12 owner-cannot-read.sql --concern 3"],
  review: ["review 12 --summary 'Looks right to me.' --trailer Reviewed-by --finish"],
  correct: ["correct merge 12 40", "correct base 12 2 REL_18_STABLE"],
  follow: ["follow pg commitfest --watch"],
  unfollow: ["unfollow pg commitfest"],
  sources: ["sources pg"],
  poll: ["poll pg"],
  derive: ["derive pg"],
  remove: ["remove pg mistake@example.org"],
  user: ["user add reviewer@example.org --name Reviewer", "user addresses me@example.org"],
  token: ["token add laptop"],
  completion: ["completion bash"],
};

export function addHelpExamples(command: Command, commandPath: string[] = []): void {
  command.addHelpText("after", () => {
    const lines = HELP_EXAMPLES[commandPath[0] ?? ""]?.filter((line) => line.startsWith(commandPath.join(" "))) ?? [];
    return lines.length > 0 ? `\nExamples:${lines.map((line) => `\n  patchbench ${line}`).join("")}` : "";
  });
  for (const subcommand of command.commands) addHelpExamples(subcommand, [...commandPath, subcommand.name()]);
}
