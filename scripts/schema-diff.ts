import { readFileSync } from "node:fs";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";

interface SchemaEngineBindings {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

// Uses the WebAssembly build, since Prisma downloads the native engine from outside the npm registry.
async function loadSchemaEngine(): Promise<typeof SchemaEngine> {
  const bindingsUrl = import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const bindings: SchemaEngineBindings = await import(bindingsUrl);
  const wasm = readFileSync(new URL("schema_engine_bg.wasm", bindingsUrl));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings as never });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

/**
 * Returns the SQL that migrates `before` to `after`, or null if they are equivalent.
 * The engine requires a database, but only reads from it.
 */
export async function diffPrismaSchemas(
  connectionString: string,
  before: string | null,
  after: string,
): Promise<string | null> {
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg({ connectionString }));
  const engine = await (await loadSchemaEngine()).new({ datamodels: [["schema.prisma", after]] }, () => {}, adapter);
  const toDiffTarget = (content: string) => ({
    tag: "schemaDatamodel" as const,
    files: [{ path: "schema.prisma", content }],
  });
  const { exitCode, stdout } = await engine.diff({
    from: before === null ? { tag: "empty" } : toDiffTarget(before),
    to: toDiffTarget(after),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}
