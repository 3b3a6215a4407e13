import { expect, test } from "vitest";
import { buildOpenApiDocument } from "./openapi";

const stripDescriptions = (key, value) =>
  (key === "description" || key === "summary") && typeof value === "string" ? undefined : value;

test("the API's paths, fields and component ids match the snapshot", async () => {
  const { paths, components } = buildOpenApiDocument("http://localhost");
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
  );
  const lines = [...operations, ...Object.entries(components.schemas)].map(
    ([name, value]) => `${name} ${JSON.stringify(value, stripDescriptions)}\n`,
  );
  await expect(lines.sort().join("")).toMatchFileSnapshot("../../test/snapshots/openapi.txt");
});
