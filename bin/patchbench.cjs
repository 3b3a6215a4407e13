#!/usr/bin/env node
// CommonJS, since starting the ES module loader would take a quarter of a command's run time.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const cliPath = join(__dirname, "../dist/cli/main.cjs");
const args = process.argv.slice(2);
const positionalArgs = args.filter((arg) => !arg.startsWith("-"));

if (!existsSync(cliPath)) {
  console.error("Patchbench is not built yet. Run `npm run setup` in its checkout.");
  process.exit(1);
}

// Commands that only call the API also run on Node.js 20, which avoids a second process.
if (/^(serve|restore|doctor|worker run)\b/.test(positionalArgs.join(" "))) {
  import("./modern-node.js").then(({ isModernNode, restartWithModernNode }) =>
    isModernNode ? require(cliPath) : restartWithModernNode([cliPath, ...args]),
  );
} else require(cliPath);
