import { LRUCache } from "lru-cache";
import { createSingleton } from "./singleton";

/**
 * Creates a per-process LRU cache of size `capacity`, in the unit of `getSize`.
 * A key must include every input that its value depends on.
 */
export function createAsyncCache<Value extends object>(
  name: string,
  capacity: number,
  getSize: (value: Value) => number,
): (key: string, compute: () => Promise<Value>) => Promise<Value> {
  const getCache = createSingleton(
    `cache.${name}`,
    () => new LRUCache<string, Value>({ maxSize: capacity, sizeCalculation: (value) => getSize(value) + 1 }),
  );
  return async (key, compute) => {
    const cachedValue = getCache().get(key);
    if (cachedValue) return cachedValue;
    const value = await compute();
    getCache().set(key, value);
    return value;
  };
}
