// Usage: tasks.ts TASK [ARGUMENT...]. The arguments go to the task's last command.
import { buildAll, installDependencies } from "./setup/build.ts";
import { failWithMessage, runCommand } from "./setup/shell.ts";
import { ensureSystemDependencies } from "./setup/system-dependencies.ts";

interface Task {
  setUp(): Promise<void>;
  commands: string[][];
}

async function setUpServerTests(): Promise<void> {
  await ensureSystemDependencies("test");
  await buildAll();
}

const LINT = ["biome", "ci", "--error-on-warnings"];
const VITEST = ["vitest", "run"];
const PLAYWRIGHT = ["playwright", "test"];

const TASKS: Record<string, Task> = {
  build: { setUp: buildAll, commands: [] },
  lint: { setUp: installDependencies, commands: [LINT] },
  format: { setUp: installDependencies, commands: [["biome", "check", "--write"]] },
  typecheck: { setUp: installDependencies, commands: [["tsc"]] },
  "test:unit": { setUp: installDependencies, commands: [[...VITEST, "--project=unit"]] },
  "test:integration": { setUp: setUpServerTests, commands: [[...VITEST, "--project=integration"]] },
  "test:e2e": { setUp: setUpServerTests, commands: [PLAYWRIGHT] },
  "test:long": { setUp: setUpServerTests, commands: [[...VITEST, "--project=long"]] },
  test: {
    setUp: setUpServerTests,
    commands: [LINT, ["tsc"], [...VITEST, "--project=unit", "--project=integration"], PLAYWRIGHT],
  },
};

const commandLine = process.argv.slice(2);
// `npm test -- long` is the same as `npm run test:long`.
const [name = "", ...args] = commandLine.join(" ") === "test long" ? ["test:long"] : commandLine;
const task = TASKS[name] ?? failWithMessage(`Task "${name}" not found. Use one of: ${Object.keys(TASKS).join(", ")}.`);
await task.setUp();
for (const command of task.commands) runCommand(command === task.commands.at(-1) ? [...command, ...args] : command);
