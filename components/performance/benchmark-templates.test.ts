import { expect, test } from "vitest";
import { parseBenchmark } from "@/lib/definitions/benchmark";
import { BENCHMARK_TEMPLATES } from "./benchmark-templates";

test.each(Object.entries(BENCHMARK_TEMPLATES))("the template %s is a valid benchmark", (_, source) => {
  expect(parseBenchmark(source).name).not.toBe("");
});
