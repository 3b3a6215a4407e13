/**
 * Returns a getter that calls `create` on first use, once per process. A module-level value would not do, since
 * Next.js loads a module once per bundle, and also during the build.
 * A rejected promise is not cached, so the next call tries again.
 */
export function createSingleton<T>(name: string, create: () => T): () => T {
  const registry = globalThis as Record<symbol, T | undefined>;
  const key = Symbol.for(`patchbench.${name}`);
  return () => {
    if (registry[key] !== undefined) return registry[key];
    const value = create();
    registry[key] = value;
    if (value instanceof Promise) value.catch(() => delete registry[key]);
    return value;
  };
}
