import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";

const node = (page: Page, name: string) => page.getByRole("button", { name: new RegExp(`^${name}, (cell|source)`) });
const drawer = (page: Page, name: string) => page.getByRole("group", { name: `Columns of ${name}`, exact: true });
const column = (page: Page, table: string, name: string) =>
  drawer(page, table).getByRole("button", { name: new RegExp(`^${name}(,|$)`) });
const panel = (page: Page) => page.getByRole("region", { name: "Column path" });
const listed = (page: Page, name: string) => panel(page).getByRole("group", { name }).getByRole("listitem");
const lines = (page: Page, reach: string) => page.locator(`.graph-stage g[data-reach=${reach}] .line`);
const setCell = (page: Page, name: string, sql: string) =>
  page.evaluate(([name, sql]) => window.whence.setCell(name, sql), [name, sql]);

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Open the sample" }).click();
  await page.getByRole("button", { name: /^half_year_report, report, fresh/ }).waitFor();
});

test("a column's path runs from the file to every result, and follows edits", async ({ page }) => {
  await page.getByRole("button", { name: "Expand 03_segment_summary" }).click();
  await column(page, "03_segment_summary", "revenue").click();
  await expect(listed(page, "Steps")).toHaveText([
    /orders\s+amount\s+imported\s+from orders.*column [A-Z] · amount/i,
    /01_clean_orders\s+amount\s+copied\s+from orders\.amount/,
    /revenue\s+aggregated.*sum\(o\.amount\)/s,
    /04_half_year\s+unassigned/,
  ]);
  await expect(listed(page, "decide the rows").first()).toHaveText(/orders\.status\s+filters 01_clean_orders/);
  await expect(column(page, "orders", "status")).toHaveAccessibleName(/indirectly/);
  await expect(column(page, "orders", "product")).toBeHidden();
  await expect(node(page, "02_monthly_revenue")).toHaveAttribute("data-light", "dim");
  await expect(lines(page, "direct")).toHaveAttribute("d", /^(M[^M]+){4}$/);
  await expect(lines(page, "indirect")).toHaveAttribute("d", /M/);
  await expectAccessible(page, ".lineage-graph");

  await column(page, "orders", "amount").click();
  await expect(listed(page, "What breaks")).toHaveText([
    /01_clean.*amount/s,
    /02_month.*revenue/s,
    /03_seg.*revenue/s,
    /04_half.*revenue/s,
  ]);
  await expect(panel(page)).toContainText("the report half_year_report");
  const largest = `SELECT max(amount) AS revenue, count(*) AS order_count, month FROM "01_clean_orders" GROUP BY month`;
  await setCell(page, "02_monthly_revenue", largest);
  await expect(listed(page, "Steps").nth(2)).toContainText("max(amount)");
  await expect(panel(page)).not.toContainText("incomplete");

  await setCell(page, "02_monthly_revenue", `SELECT nonsense FROM "01_clean_orders"`);
  await expect(panel(page)).toContainText("Lineage is unknown in 02_monthly_revenue");
  await expect(drawer(page, "02_monthly_revenue")).toHaveText("unknown");
  await expect(lines(page, "unknown")).toHaveAttribute("d", /M/);
  await page.getByRole("button", { name: "Full screen" }).click();
  await expectAccessible(page, ".lineage-graph");
  await panel(page).getByRole("button", { name: "Close the column path" }).click();
  await expect(drawer(page, "orders")).toBeHidden();
  await expect(drawer(page, "03_segment_summary")).toBeVisible();
});

test("columns open by keyboard and menu, a wide table is paged, and the details page explains each", async ({
  page,
}) => {
  const names = Array.from({ length: 45 }, (_, i) => `amount + ${i} AS c${i}`);
  await setCell(page, "ecommerceloyaltypoints", `SELECT ${names.join(", ")} FROM orders`);
  const wide = drawer(page, "ecommerceloyaltypoints");
  await node(page, "ecommerceloyaltypoints").press("ArrowRight");
  await expect(wide.getByRole("button", { name: /^c\d/ })).toHaveCount(10);
  await wide.getByRole("button", { name: "Next columns" }).click();
  await expect(wide).toContainText("2 of 5");
  await wide.getByRole("textbox").fill("c44");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(listed(page, "Steps").last()).toContainText("amount + 44");
  await expectAccessible(page, ".lineage-graph");
  await setCell(page, "ecommerceloyaltypoints", "SELECT amount FROM orders");
  await expect(panel(page)).toContainText("no longer has a column called c44");
  await node(page, "ecommerceloyaltypoints").press("Escape");
  await expect(panel(page)).toBeHidden();
  await page.keyboard.press("ArrowLeft");
  await expect(wide).toBeHidden();

  await node(page, "01_clean_orders").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Show columns" }).click();
  await expect(drawer(page, "01_clean_orders").getByRole("button")).toHaveCount(5);
  await page.getByRole("button", { name: "Actions for 01_clean_orders" }).last().click();
  await page.getByRole("menuitem", { name: "Show details" }).click();
  const month = page.getByRole("region", { name: "Columns", exact: true }).getByRole("listitem").nth(1);
  await expect(month).toHaveText(/month\s+VARCHAR\s+computed\s+from orders\.order_date\s*strftime\(order_date/);
  await page.getByRole("button", { name: "Expand 01_clean_orders" }).click();
  await column(page, "01_clean_orders", "month").click();
  await expect(listed(page, "Steps")).toHaveCount(3);
  await expectAccessible(page, ".sheet");
});
