import { afterAll, beforeAll, expect, test } from "vitest";
import { createCostBenchmark, runBenchmark } from "../../support/benchmarks";
import { createTestProject, createThreadMbox } from "../../support/project";
import { TestServer } from "../../support/test-server";

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

test("an edited standing benchmark is listed separately, and errors are counted separately", async () => {
  const repo = await createTestProject(server, "results");
  await server.runCommand(
    "bench",
    "standing",
    "add",
    "results",
    server.writeFile(createCostBenchmark('paths = ["cost"]')),
  );
  const seriesIds = {};
  for (const [name, cost] of Object.entries({ copied: "50", edited: "200", broken: "none" })) {
    await server.runCommand(
      "import",
      "results",
      server.writeFile(createThreadMbox(name, [repo.createDiff({ cost: `${cost}\n` })])),
      "--watch",
    );
    seriesIds[name] = (await server.waitForSeries(`${name}-1@example.org`)).id;
  }
  await runBenchmark(server, seriesIds.copied, createCostBenchmark("# The same definition."));
  await runBenchmark(server, seriesIds.edited, createCostBenchmark('better = "higher"'));
  await server.waitForSummaries();

  const editedMeasure = `Cost (edited in series ${seriesIds.edited}), value`;
  expect(await server.runCommand("results", "results")).toEqual([
    { measure: "Cost, value", better: 1, worse: 0, others: 0, errors: 1, bases: 1 },
    { measure: editedMeasure, better: 1, worse: 0, others: 0, errors: 0, bases: 1 },
  ]);
  const listVerdicts = async (measure) =>
    (await server.runCommand("results", "results", measure)).effects.map(({ series, verdict }) => [series, verdict]);
  expect(await listVerdicts("Cost, value")).toEqual([
    [seriesIds.broken, "error"],
    [seriesIds.copied, "better"],
  ]);
  expect(await listVerdicts(editedMeasure)).toEqual([[seriesIds.edited, "better"]]);
});
