import { globSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BENCHMARK_TEMPLATES } from "@/components/performance/benchmark-templates";
import { parseBenchmark } from "./benchmark";
import { listScenarios, substituteParams } from "./scenarios";

describe("a benchmark", () => {
  const header = 'name = "b"\nkind = "command"\n';

  test.each([
    ...Object.values(BENCHMARK_TEMPLATES),
    ...globSync("{workers/benchmarks,examples/postgres}/*.toml").map((path) => readFileSync(path, "utf8")),
  ])("that ships with Patchbench is valid: %#", (source) => {
    expect(listScenarios(parseBenchmark(source))).not.toEqual([]);
  });

  test("has a scenario for every parameter combination, without a variant and with each one", () => {
    const benchmark = parseBenchmark(
      `${header}run = "x {{a}} {{ b }}"\n[params]\nb = [1, 2]\na = ["$&"]\n[variants.v]`,
    );
    expect(
      listScenarios(benchmark).map(({ params, variant }) => [substituteParams(benchmark.run, params), variant]),
    ).toEqual([
      ["x $& 1", null],
      ["x $& 1", "v"],
      ["x $& 2", null],
      ["x $& 2", "v"],
    ]);
  });

  test.each([
    ['run = "x {{rows}}"', /line 3, run: \{\{rows\}\} is not under \[params\]/],
    ['run = """\nrows = 1\n[params]\n"""\n[params] # rows = 2\nrows = 5', /line 8, params.rows: must be a list/],
    ['run = "x"\n[variants.a]\n[variants."b"]\nsetings = {}', /line 6, variants.b: .*setings/],
    ['run = "x"\nmetrics = ["buffers"]', /line 4, .* but not buffers/],
    ['run = "x"\ncache = "cold"\nrepeat = 2', /line 5, repeat: only the first run/],
    [
      'run = "x"\n[pgbench]\nclients = "many"',
      /line 4, pgbench: needs kind.*line 5, pgbench.clients: must be a number/,
    ],
    ["", /run: is missing/],
    [
      `run = "x"\n[params]\na = [${Array.from({ length: 101 }, (_, value) => value)}]`,
      /101 combinations, over the limit of 100/,
    ],
  ])("is rejected if invalid: %#", (body, expectedMessage) => {
    expect(() => parseBenchmark(header + body)).toThrow(expectedMessage);
  });
});
