import { getDb } from "@/lib/db/client";
import { logError } from "@/lib/db/error-log";
import { subscribeToEvents } from "@/lib/db/events";
import { releaseThrottledSeries } from "@/lib/planner/reconcile";
import { acquireDueSeries, pollSeries } from "@/lib/sources/poll-series";
import { acquireDueSources, pollSource } from "@/lib/sources/poll-source";

const MAX_POLL_INTERVAL_SECONDS = 30;

/** Polls each source and each watched thread when it is due, and releases series whose throttling has expired. */
export class SourcePoller {
  readonly #abortControllersBySourceId = new Map<number, AbortController>();
  /** A project polls one thread at a time, and a slow archive blocks no other project. */
  readonly #pollingProjectIds = new Set<number>();
  #wake = (): void => {};
  #isStopped = false;

  async run(): Promise<void> {
    const unsubscribe = subscribeToEvents(["sources"], () => this.#wake());
    await getDb()
      .source.updateMany({ where: { kind: "imap" }, data: { dueAt: new Date() } })
      .catch((error) => this.#logFailure(error));
    while (!this.#isStopped) {
      const wakeUp = Promise.withResolvers<void>();
      this.#wake = wakeUp.resolve;
      const pollSeconds = await this.#startDueWork().catch((error) => this.#logFailure(error));
      const timer = setTimeout(
        wakeUp.resolve,
        Math.min(pollSeconds ?? MAX_POLL_INTERVAL_SECONDS, MAX_POLL_INTERVAL_SECONDS) * 1000,
      );
      await wakeUp.promise;
      clearTimeout(timer);
    }
    unsubscribe();
  }

  stop(): void {
    this.#isStopped = true;
    for (const controller of this.#abortControllersBySourceId.values()) controller.abort();
    this.#wake();
  }

  #logFailure(error: unknown): undefined {
    if (!this.#isStopped) logError("sources", error);
  }

  #startTask(task: Promise<void>, onSettled: () => void): void {
    void task
      .catch((error) => this.#logFailure(error))
      .finally(() => {
        onSettled();
        this.#wake();
      });
  }

  /** Returns the shortest poll interval of any project, in seconds. */
  async #startDueWork(): Promise<number | null> {
    const existingIds = new Set((await getDb().source.findMany({ select: { id: true } })).map(({ id }) => id));
    for (const [id, controller] of this.#abortControllersBySourceId) if (!existingIds.has(id)) controller.abort();
    for (const id of await acquireDueSources([...this.#abortControllersBySourceId.keys()])) {
      const controller = new AbortController();
      this.#abortControllersBySourceId.set(id, controller);
      this.#startTask(pollSource(id, controller.signal), () => this.#abortControllersBySourceId.delete(id));
    }
    for (;;) {
      const dueSeries = await acquireDueSeries([...this.#pollingProjectIds]);
      if (!dueSeries) break;
      this.#pollingProjectIds.add(dueSeries.projectId);
      this.#startTask(pollSeries(dueSeries.id), () => this.#pollingProjectIds.delete(dueSeries.projectId));
    }
    await releaseThrottledSeries();
    return (await getDb().project.aggregate({ _min: { pollSeconds: true } }))._min.pollSeconds;
  }
}
