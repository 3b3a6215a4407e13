// Runs a TypeScript script, installing a newer Node.js first if necessary.
import { restartWithModernNode } from "./modern-node.js";

restartWithModernNode([
  "--experimental-strip-types",
  "--disable-warning=ExperimentalWarning",
  ...process.argv.slice(2),
]);
