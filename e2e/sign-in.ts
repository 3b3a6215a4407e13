import { waitForHydration } from "./hydration";

/** Opens a sign-in link, clicks its button and waits until the next page has hydrated. */
export async function signInWithLink(page, link) {
  await page.goto(link);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(({ pathname }) => !pathname.startsWith("/sign-in"));
  await waitForHydration(page);
}
