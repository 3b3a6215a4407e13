import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY_ROOT } from "./shell.ts";

function listInputFiles(path: string): string[] {
  if (!statSync(join(REPOSITORY_ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(REPOSITORY_ROOT, path))
    .sort()
    .filter((name) => !name.endsWith(".test.ts"))
    .flatMap((name) => listInputFiles(join(path, name)));
}

/** Runs `build` unless `outputDirectory` was built from the current contents of `inputs`. */
export async function rebuildIfInputsChanged(
  outputDirectory: string,
  inputs: string[],
  build: () => void | Promise<void>,
): Promise<void> {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(listInputFiles))
    hash.update(`${file}\0`).update(readFileSync(join(REPOSITORY_ROOT, file)));
  const digest = hash.digest("hex");
  const stampPath = join(REPOSITORY_ROOT, outputDirectory, ".made-from");
  if (existsSync(stampPath) && readFileSync(stampPath, "utf8") === digest) return;
  rmSync(stampPath, { force: true });
  await build();
  writeFileSync(stampPath, digest);
}
