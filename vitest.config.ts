import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [
      { extends: true, test: { name: "unit", include: ["{cli,components,lib,workers}/**/*.test.ts"] } },
      { extends: true, test: { name: "integration", include: ["test/integration/**/*.test.ts"] } },
      { extends: true, test: { name: "long", include: ["test/long/*.test.ts"] } },
    ],
    setupFiles: ["test/support/fast-check-setup.ts"],
    // Generous, since these only end a hang. No test is timed.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { requireAssertions: true, poll: { timeout: 90_000, interval: 100 } },
    // More than the cores, since tests of recovery wait for leases to run out.
    maxWorkers: 3,
  },
});
