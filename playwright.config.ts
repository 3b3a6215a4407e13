import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  reporter: "list",
  forbidOnly: true,
  // Generous, since these only end a hang. No test is timed.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 90_000,
    launchOptions: { executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim() },
    screenshot: "only-on-failure",
  },
});
