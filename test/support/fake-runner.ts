import { randomUUID } from "node:crypto";
import { RUNNER_PROTOCOL_VERSION } from "../../lib/runner-protocol/jobs";

/** Implements the runner protocol, and reports the results that a test specifies. */
export class FakeRunner {
  machine = { instance: randomUUID(), host: "fake-host", cpu: "none", cores: 1 };

  static async register(server, name) {
    return Object.assign(new FakeRunner(), { server, token: (await server.runCommand("worker", "token", name)).token });
  }

  post(path, body) {
    return this.server.callApi("POST", path, { token: this.token, body });
  }

  requestLease(waitSeconds = 30) {
    return this.post("/leases", {
      protocolVersion: RUNNER_PROTOCOL_VERSION,
      isBusy: false,
      waitSeconds,
      machine: this.machine,
    });
  }

  async acquireLease() {
    return (await this.requestLease()).body.lease;
  }

  /** Reports a passed build, or `statusByTestName` for a test job. */
  completeLease({ id, job }, statusByTestName = { a: "passed" }) {
    const testCases = Object.entries(statusByTestName).map(([name, status]) => ({ name, status, detail: "Wrong." }));
    const result =
      job.kind === "build"
        ? { kind: "build", passed: true, failure: null, warnings: [] }
        : { kind: "test", tests: testCases, unfinished: null, crash: null };
    return this.post(`/leases/${id}/outcome`, { state: "done", result });
  }

  /** Completes jobs until the series is finished, and returns them. */
  async completeSeriesJobs(seriesId, getTestStatuses = () => undefined) {
    const jobs = [];
    while (!(await this.server.callApi("GET", `/series/${seriesId}/progress`)).body.finished) {
      const { lease } = (await this.requestLease(0.2)).body;
      if (!lease) continue;
      jobs.push(lease.job);
      await this.completeLease(lease, await getTestStatuses(lease.job));
    }
    return jobs;
  }
}

export const isBaseJob = ({ source }) => source.head.tree === source.base.tree;
