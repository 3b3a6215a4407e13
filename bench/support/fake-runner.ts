import { randomUUID } from "node:crypto";
import { type Lease, RUNNER_PROTOCOL_VERSION } from "../../lib/runner-protocol/jobs.ts";
import type { BenchServer } from "./server.ts";

const PASSING_RESULTS = {
  build: { kind: "build", passed: true, failure: null, warnings: [] },
  test: { kind: "test", tests: [{ name: "one", status: "passed" }], unfinished: null, crash: null },
};

export interface FakeRunner {
  acquireLease(waitSeconds: number): Promise<Lease | null>;
  /** `result` defaults to a passing build or suite. */
  reportResult(lease: Lease | null, result?: object): Promise<unknown>;
}

export async function createFakeRunner(server: BenchServer, name: string): Promise<FakeRunner> {
  const { token } = await server.callApi<{ token: string }>("/runners", { name });
  const machine = { instance: randomUUID(), host: name, cpu: "none", cores: 1 };
  return {
    acquireLease: async (waitSeconds) =>
      (
        await server.callApi<{ lease: Lease | null }>(
          "/leases",
          { protocolVersion: RUNNER_PROTOCOL_VERSION, isBusy: false, waitSeconds, machine },
          token,
        )
      ).lease,
    reportResult: (lease, result = lease?.job.kind === "build" ? PASSING_RESULTS.build : PASSING_RESULTS.test) =>
      server.callApi(`/leases/${lease?.id}/outcome`, { state: "done", result }, token),
  };
}
