/** Waits until the page handles input. Returns at once if scripts are disabled, since it then never hydrates. */
export async function waitForHydration(page) {
  if (await page.evaluate(() => matchMedia("(scripting: none)").matches)) return;
  await page.locator("html[data-hydrated]").waitFor({ state: "attached" });
}

/** The global error page (status 500) replaces the root layout, which is what sets `data-hydrated`. */
function isAppPageResponse(response) {
  return response.status() < 500 && response.headers()["content-type"]?.startsWith("text/html");
}

/** Makes `page.goto` and `page.reload` wait for hydration, since input before it is lost. Returns `page`. */
export function addHydrationWaits(page) {
  for (const methodName of ["goto", "reload"]) {
    const navigate = page[methodName].bind(page);
    page[methodName] = async (...args) => {
      const response = await navigate(...args);
      // A navigation within the same document has no response.
      if (response && isAppPageResponse(response)) await waitForHydration(page);
      return response;
    };
  }
  return page;
}
