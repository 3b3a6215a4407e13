import { createSingleton } from "../util/singleton";

/** The last task of each key, as a promise that never rejects. */
const getLastTasksByKey = createSingleton("keyed queue", () => new Map<string, Promise<unknown>>());

/**
 * Runs `task` after all earlier tasks with the same `key` in this process have settled. Not re-entrant: a task that
 * awaits another task with its own `key` deadlocks.
 */
export async function runInQueue<T>(key: string, task: () => Promise<T>): Promise<T> {
  const lastTasks = getLastTasksByKey();
  const result = Promise.resolve(lastTasks.get(key)).then(() => task());
  const settled = result.catch(() => {});
  lastTasks.set(key, settled);
  try {
    return await result;
  } finally {
    if (lastTasks.get(key) === settled) lastTasks.delete(key);
  }
}
