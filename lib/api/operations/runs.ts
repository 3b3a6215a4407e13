import { z } from "zod";
import { Lease, LeaseRequest } from "../../runner-protocol/jobs";
import { Heartbeat, JobOutcome } from "../../runner-protocol/reports";
import { IssuedTokenSchema } from "../schemas/accounts";
import { NewRunnerSchema } from "../schemas/requests";
import { RunnersView, RunView } from "../schemas/runs";
import type { OperationTable } from "./operation";

export const RUN_OPERATIONS = {
  "GET /runs/{run}": { access: "reader", summary: "Returns a run, with its log and raw result", response: RunView },
  "POST /runs/{run}/cancel": { access: "reviewer", summary: "Cancels a run, which ends in the error state" },
  "POST /runs/{run}/again": { access: "reviewer", summary: "Queues a run again" },
  "GET /metrics": {
    access: "reviewer",
    summary: "Returns Prometheus metrics: the queue, job durations, source lag and errors",
    responseMediaType: "text/plain",
  },
  "GET /runners": { access: "reviewer", summary: "Lists the runners and the queue", response: RunnersView },
  "POST /runners": {
    access: "admin",
    summary: "Creates a runner token",
    body: NewRunnerSchema,
    response: IssuedTokenSchema,
  },
  "DELETE /runners/{runner}": { access: "admin", summary: "Revokes a runner's token" },
  "POST /leases": {
    access: "runner",
    summary: "Long-polls for a job and leases it",
    body: LeaseRequest,
    response: z.object({ lease: Lease.nullable() }),
  },
  "POST /leases/{lease}/heartbeat": {
    access: "runner",
    summary: "Renews a lease, and appends to the run's log",
    body: Heartbeat,
  },
  "POST /leases/{lease}/outcome": {
    access: "runner",
    summary: "Reports a job's outcome, and ends its lease",
    body: JobOutcome,
  },
} satisfies OperationTable;
