import { registerHooks } from "node:module";

// Modules in lib/ import each other without extensions, which Node.js does not resolve by default.
registerHooks({
  resolve: (name, context, next) =>
    next(context.parentURL?.endsWith(".ts") && /^\.(?!.*\.\w+$)/.test(name) ? `${name}.ts` : name, context),
});

const ARGUMENTS_BY_BENCHMARK: Record<string, string[]> = {
  dashboard: ["DIRECTORY", "MBOX", "MAILS", "MAILS..."],
  import: ["MBOX..."],
  leases: ["JOBS", "JOBS..."],
  verdicts: ["REPORTS", "COMMAND"],
  rounds: ["POSTGRES_REPO", "BENCHMARK..."],
  results: ["COMBINATIONSxVERSIONS..."],
  review: ["REPO", "LINES..."],
  suites: ["POSTGRES_REPO", "C_FILE", "ROUNDS"],
  builds: ["POSTGRES_REPO", "C_FILE..."],
};

const [name = "", ...args] = process.argv.slice(2);
if (args.length < (ARGUMENTS_BY_BENCHMARK[name]?.length ?? Number.POSITIVE_INFINITY)) {
  for (const [benchmarkName, usage] of Object.entries(ARGUMENTS_BY_BENCHMARK))
    console.error(`npm run bench -- ${benchmarkName} ${usage.join(" ")}`);
  process.exit(2);
}
await (await import(`./${name}.ts`)).main(args);
