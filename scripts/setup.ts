// usage: setup.ts [runner | dev | package]
import { buildAll } from "./setup/build.ts";
import { failWithMessage } from "./setup/shell.ts";
import { ensureSystemDependencies } from "./setup/system-dependencies.ts";

const [purpose = "serve"] = process.argv.slice(2);
if (purpose === "serve" || purpose === "runner") await ensureSystemDependencies(purpose);
else if (purpose === "dev") await ensureSystemDependencies("serve");
else if (purpose !== "package") failWithMessage("Usage: npm run setup [-- runner]");
await buildAll({ includeWeb: purpose === "serve" || purpose === "package" });
