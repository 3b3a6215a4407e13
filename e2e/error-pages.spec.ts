import { expect, test } from "@playwright/test";
import { TestServer } from "../test/support/test-server";
import { expectAccessible } from "./fixtures";
import { signInWithLink } from "./sign-in";

// These do not use the `page` fixture of ./fixtures, which fails a test on any page error.
for (const [component, table] of Object.entries({ page: "SeriesSummary", layout: "Notification" })) {
  test(`a ${component} that fails to render shows an error, and can be retried`, async ({ page }) => {
    const server = await new TestServer().start("--no-worker");
    try {
      await signInWithLink(page, server.signInLink);
      await server.queryDatabase(`alter table "${table}" rename to away`);
      expect((await page.goto(server.url)).status()).toBe(500);
      await expect(page.getByRole("heading", { name: "The server could not render this page" })).toBeVisible();
      await expectAccessible(page);
      await server.queryDatabase(`alter table away rename to "${table}"`);
      await page.getByRole("button", { name: "Try again" }).click();
      await expect(page.getByText("No series yet")).toBeVisible();
    } finally {
      await server.remove();
    }
  });
}
