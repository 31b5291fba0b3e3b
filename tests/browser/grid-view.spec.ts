import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";

const ORDERS = `SELECT range + 10001 AS order_id, ['North', 'South', '', NULL][range % 4 + 1] AS region,
  (range * range * 0.25)::DECIMAL(12,2) AS amount, range / 8 AS ratio, DATE '2026-01-01' + range::INT // 9 AS day,
  ['007', '=1+1'][range % 2 + 1] AS code FROM range(2006)`;

async function showOrders(page: Page, sql = ORDERS) {
  await page.evaluate(async (sql) => {
    await window.whence.ready;
    await window.whence.setCell("orders", sql);
    await window.whence.run();
  }, sql);
  const grid = page.getByRole("grid", { name: "Rows of orders" });
  const cell = (row: number, column: number) =>
    grid
      .getByRole("row")
      .nth(row + 1)
      .getByRole("gridcell")
      .nth(column);
  return { grid, cell };
}

test.beforeEach(({ page }) => page.goto("./"));

test("sorting, filtering and finding, which outlast a rerun", async ({ page }) => {
  const { grid, cell } = await showOrders(page);
  const panel = page.getByRole("dialog");
  await grid.getByRole("button", { name: "Menu of column amount" }).click();
  await expect(panel.getByRole("img", { name: /^Histogram/ })).toBeVisible();
  await expect(panel.getByRole("definition")).toHaveText(["DECIMAL(12,2)", "0", "2,006", "0.00", "1,005,006.25"]);
  await panel.getByRole("textbox", { name: "From" }).fill("lots");
  await page.keyboard.press("Enter");
  await expect(panel.getByRole("alert")).toContainText("“lots” does not fit amount");
  await expectAccessible(page, ".column-panel");
  await panel.getByRole("textbox", { name: "From" }).fill("990,025");
  await page.keyboard.press("Enter");
  await expect(page.getByText("16 of 2,006 rows")).toBeVisible();
  await expect(grid).toBeFocused();

  await grid.getByRole("button", { name: "Menu of column amount" }).click();
  await panel.getByRole("button", { name: "Descending" }).click();
  await expect(cell(0, 2)).toHaveText("1,005,006.25");
  await expect(cell(0, 0)).toHaveText("12006");
  await expect(grid.getByRole("columnheader", { name: "amount" })).toHaveAttribute("aria-sort", "descending");

  await grid.getByRole("button", { name: "Menu of column region" }).click();
  await panel.getByRole("checkbox", { name: "North" }).check();
  await panel.getByRole("checkbox", { name: "NULL" }).check();
  await expect(page.getByText("8 of 2,006 rows")).toBeVisible();
  await expectAccessible(page, ".column-panel");
  await panel.getByRole("button", { name: "Filter", exact: true }).click();
  await expect(grid).toBeFocused();
  await expect(page.getByText("8 of 2,006 rows")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("nOrt");
  await expect(page.getByText("4 of 2,006 rows")).toBeVisible();
  await grid.getByRole("columnheader", { name: "amount" }).getByText("amount").click();
  await expect(page.getByText("Sum 3,992,024.00 Count 4")).toBeVisible();

  await page.evaluate((sql) => window.whence.setCell("orders", `${sql} WHERE true`), ORDERS);
  await expect(grid).toHaveAccessibleDescription(/\w/);
  await expect(page.getByText("Sum 3,992,024.00 Count 4")).toBeVisible();
  await expectAccessible(page, ".data-grid");

  await showOrders(page, ORDERS.replace("2006", "2010"));
  await expect(page.getByText("5 of 2,010 rows")).toBeVisible();
  await expect(cell(0, 0)).toHaveText("12009");
  await page.getByRole("searchbox", { name: "Find in orders" }).fill("nowhere");
  await expect(page.getByText("No rows match")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Remove: amount ≥ 990,025" }).click();
  await expect(page.getByText("1,005 of 2,010 rows")).toBeVisible();

  await showOrders(page, ORDERS.replace("AS region", "AS area"));
  await expect(grid).toHaveAttribute("aria-rowcount", "2007");
  await expect(cell(0, 0)).toHaveText("12006");
});

test("moving, selecting, resizing and copying, by keyboard and pointer", async ({ page }) => {
  const { grid, cell } = await showOrders(page);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const selected = grid.getByRole("gridcell", { selected: true });
  await cell(0, 0).click();
  await press("ControlOrMeta+ArrowDown", "ArrowRight", "ArrowRight", "Shift+ArrowUp");
  await expect(selected).toHaveText(["1,004,004.00", "1,005,006.25"]);
  await expect(page.getByText("Sum 2,009,010.25 Count 2")).toBeVisible();

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press("Shift+End", "ControlOrMeta+c");
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^1004004.00\t250.5\t2026-08-11\t007\r?\n1005006.25\t250.625\t2026-08-11\t'=1\+1$/);
  const html = await page.evaluate(async () => {
    const [item] = await navigator.clipboard.read({ unsanitized: ["text/html"] } as never);
    return (await item.getType("text/html")).text();
  });
  expect(html).toMatch(/mso-number-format:'\\@'[^>]*>007</);

  await press("ControlOrMeta+Home", "PageDown", "PageUp", "ArrowRight", "ContextMenu");
  await expect(page.getByRole("menuitem", { name: "Copy", exact: true })).toBeVisible();
  await expectAccessible(page, ".menu");
  await press("End", "Enter");
  await expect(page.getByText("502 of 2,006 rows")).toBeVisible();
  await expect(grid).toBeFocused();
  await press("Tab");
  await expect(page.getByRole("searchbox", { name: "Find in orders" })).toBeFocused();

  await cell(0, 2).hover();
  await page.mouse.down();
  await cell(2, 2).hover();
  await page.mouse.up();
  await expect(page.getByText("Sum 20.00 Count 3")).toBeVisible();
  await cell(1, 2).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Copy with column names" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^amount\s+0.00\s+4.00\s+16.00$/);
  await page.getByRole("button", { name: "Menu of the selected value" }).click();
  await expect(page.getByRole("menu")).toBeVisible();
  await press("Escape");

  const header = grid.getByRole("columnheader", { name: "amount" });
  const { x, y, width } = (await header.boundingBox())!;
  await page.mouse.move(x + width - 3, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + width + 47, y + 8);
  await page.mouse.up();
  await press("Alt+Shift+ArrowLeft");
  await expect(header).toHaveCSS("width", `${width + 50 - 16}px`);
  await expectAccessible(page, ".data-grid");
});
