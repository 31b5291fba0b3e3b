import { expect, coldTest as test } from "../support/browser.ts";

test("a part that cannot be loaded says so, and a reload brings it", async ({ page, context }) => {
  // With a service worker, no request would reach the route.
  await context.route("**/sw.js", (route) => route.abort());
  await page.goto("./");
  await page.evaluate(() => window.whence.ready);
  await context.route(/\/(ExportDialog|PlanPage)-[^/]*\.js$/, (route) => route.abort());
  const alerts = page.getByRole("alert").filter({ hasText: "A part of Whence could not be loaded." });

  await page.getByTitle("Export bundle").click();
  await expect(alerts).toHaveCount(1);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("link", { name: "Plan" }).click();
  await expect(alerts).toHaveCount(1);

  await context.unrouteAll();
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page.getByRole("heading", { name: "Plan", exact: true })).toBeVisible();
  await page.getByTitle("Export bundle").click();
  await expect(page.getByRole("dialog", { name: "Export bundle" })).toBeVisible();
});
