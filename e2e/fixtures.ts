import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { TestServer } from "../test/support/test-server";
import { addHydrationWaits } from "./hydration";

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  server: async ({}, use) => {
    const server = new TestServer();
    await use(server);
    await server.remove();
  },
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
    await use(addHydrationWaits(page));
    expect(errors).toEqual([]);
  },
});

/** Opens a page with its own cookies, for a second user. */
export async function openPageInNewContext(browser) {
  const context = await browser.newContext();
  return addHydrationWaits(await context.newPage());
}

export function getRowCells(page, name) {
  return page.getByRole("row", { name }).getByRole("cell");
}

export async function expectAccessible(page) {
  await expect(page).toHaveTitle(/Patchbench/);
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html}`)).toEqual([]);
}
