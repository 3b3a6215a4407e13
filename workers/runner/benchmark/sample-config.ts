import { type Benchmark, resolvePgbenchOptions } from "@/lib/definitions/benchmark";
import { resolveVariant, type Scenario, substituteParams } from "@/lib/definitions/scenarios";
import type { SampleConfig, SetupConfig } from "./driver";

const DEFAULT_MAX_CONNECTIONS = 100;
const SPARE_CONNECTION_COUNT = 10;

export function getSetupConfig(benchmark: Benchmark, scenario: Scenario): SetupConfig {
  const { settings, env } = resolveVariant(benchmark, scenario);
  const { init, builtin, clients } = resolvePgbenchOptions(benchmark, scenario.params);
  const connectionCount = clients + SPARE_CONNECTION_COUNT;
  return {
    setup: substituteParams(benchmark.setup, scenario.params),
    database: benchmark.database,
    settings: { ...(connectionCount > DEFAULT_MAX_CONNECTIONS && { max_connections: connectionCount }), ...settings },
    env,
    init: init ?? (builtin ? "" : null),
  };
}

export function getSampleConfig(benchmark: Benchmark, scenario: Scenario): SampleConfig {
  const { before, run, repeat, metrics, cache } = benchmark;
  const { params } = scenario;
  return {
    ...getSetupConfig(benchmark, scenario),
    before: substituteParams(before, params),
    run: substituteParams(run, params),
    repeat,
    metrics,
    cache,
    pgbench: resolvePgbenchOptions(benchmark, params),
  };
}
