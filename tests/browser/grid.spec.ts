import type { Locator, Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";

async function showResult(page: Page, sql: string) {
  await page.evaluate(async (sql) => {
    await window.whence.setCell("result", sql);
    await window.whence.run();
  }, sql);
  return page.getByRole("grid", { name: /\bresult\b/ });
}

const value = (grid: Locator, name: string) => grid.getByRole("gridcell", { name, exact: true });
const firstRowNumber = async (grid: Locator) =>
  Number((await grid.getByRole("rowheader").first().innerText()).replaceAll(",", ""));

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.evaluate(() => window.whence.ready);
});

test("values show exactly, as text, and NULL is unlike an empty string", async ({ page }) => {
  const grid = await showResult(
    page,
    `SELECT 9007199254740993 AS big, 12345678901234567890.10 AS money, NULL::TEXT AS nothing, '' AS empty,
       '<img src=x>' AS "<b>tag</b>"`,
  );
  await expect(grid.getByRole("gridcell")).toHaveText([
    "9,007,199,254,740,993",
    "12,345,678,901,234,567,890.10",
    "NULL",
    "",
    "<img src=x>",
  ]);
  await expect(grid.getByRole("columnheader", { name: "money 2 decimals" })).toBeVisible();
  await expect(grid.getByRole("columnheader", { name: "<b>tag</b> text" })).toBeVisible();
  await expect(grid.getByText("2 decimals")).toBeInViewport({ ratio: 0.9 });
  const money = value(grid, "12,345,678,901,234,567,890.10");
  await expect(money).toHaveCSS("text-align", "right");
  expect(await money.evaluate((cell) => cell.scrollWidth - cell.clientWidth)).toBe(0);
  expect((await grid.boundingBox())!.height).toBeLessThan(90);
});

test("a csv of 1,000,000 rows scrolls to its last row", async ({ page }) => {
  await page.evaluate(async () => {
    const lines = Array.from({ length: 1_000_000 }, (_, i) => `${i + 1},item ${i + 1}\n`);
    await window.whence.addFile(new File(["id,label\n" + lines.join("")], "big.csv"));
  });
  const grid = page.getByRole("grid", { name: /\bbig\b/ });
  await expect(value(grid, "item 1")).toBeVisible();
  await grid.press("ControlOrMeta+End");
  await expect(value(grid, "item 1000000")).toBeInViewport({ ratio: 0.9 });
});

test("among 5,000,000 rows, the scrollbar reaches every part and the wheel skips none", async ({ page }) => {
  const grid = await showResult(page, "SELECT range + 1 AS n FROM range(5000000)");
  await expect(grid).toHaveAttribute("aria-rowcount", "5000001");
  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(value(grid, "5,000,000")).toBeInViewport({ ratio: 0.9 });
  await expect(grid.getByRole("columnheader", { name: "n whole number" })).toBeInViewport();

  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect.poll(() => firstRowNumber(grid)).toBeCloseTo(2_500_000, -3);
  const middle = await firstRowNumber(grid);
  await expect(grid.getByRole("gridcell").first()).toHaveText(middle.toLocaleString("en-US"));
  const rowHeight = (await grid.getByRole("row").last().boundingBox())!.height;
  await grid.hover();
  await page.mouse.wheel(0, 4 * rowHeight);
  await expect(grid.getByRole("gridcell").first()).toHaveText((middle + 4).toLocaleString("en-US"));
  expect(await grid.getByRole("row").count()).toBeLessThan(20);

  await grid.press("Alt+ArrowDown");
  await page.getByRole("button", { name: "Descending" }).click();
  await expect(grid.getByRole("gridcell").first()).toHaveText("5,000,000");
  await grid.press("ControlOrMeta+End");
  await expect(value(grid, "1")).toBeInViewport({ ratio: 0.9 });
  await grid.press("Shift+ControlOrMeta+ArrowUp");
  await expect(page.getByText("Sum 12,500,002,500,000 Count 5,000,000")).toBeVisible();
  await grid.press("ControlOrMeta+c");
  await expect(page.getByRole("alert")).toContainText("a copy holds 100,000 at most");
});

test("a scroll whose event comes late is not undone by the scrollbar's correction", async ({ page }) => {
  const grid = await showResult(page, "SELECT range + 1 AS n FROM range(1000000)");
  await expect(value(grid, "1")).toBeVisible();
  await grid.evaluate(async (element) => {
    element.scrollTo(0, element.scrollHeight);
    await new Promise((resolve) => element.addEventListener("scroll", resolve, { once: true }));
    const holdBack = (event: Event) => event.stopPropagation();
    addEventListener("scroll", holdBack, true);
    element.scrollTo(0, element.scrollHeight / 2);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    removeEventListener("scroll", holdBack, true);
    element.dispatchEvent(new Event("scroll"));
  });
  await expect.poll(() => firstRowNumber(grid)).toBeCloseTo(500_000, -3);
});

test("it crosses 1,000 columns, and keeps the row numbers in view", async ({ page }) => {
  const columns = Array.from({ length: 1000 }, (_, i) => `range * 1000 + ${i + 1} AS c${i + 1}`);
  const grid = await showResult(page, `SELECT ${columns.join(",")} FROM range(300)`);
  await expect(value(grid, "1")).toBeVisible();
  await grid.scrollIntoViewIfNeeded();
  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(value(grid, "299,001")).toBeVisible();
  await grid.evaluate((element) => (element.scrollLeft = element.scrollWidth));
  await expect(value(grid, "300,000")).toBeInViewport({ ratio: 0.9 });
  await expect(grid.getByRole("columnheader", { name: "c1000 whole number" })).toBeInViewport({ ratio: 0.9 });
  await expect(grid.getByRole("rowheader", { name: "300" })).toBeInViewport({ ratio: 0.9 });
  expect(await grid.getByRole("columnheader").count()).toBeLessThan(40);

  await grid.getByRole("button", { name: "Menu of column c1000" }).click();
  await page.getByRole("button", { name: "Descending" }).click();
  await expect(grid.getByRole("row").nth(1).getByRole("gridcell").last()).toHaveText("300,000");
  await page.getByRole("searchbox", { name: "Find in result" }).fill("299,999");
  await expect(page.getByText("1 of 300 rows")).toBeVisible();
  await grid.press("ControlOrMeta+a");
  await expect(page.getByText("Sum 299,500,500 Count 1,000")).toBeVisible();
});

test("a new result replaces the header and the rows together", async ({ page }) => {
  const grid = await showResult(page, "SELECT 'old ' || range AS old FROM range(1000)");
  await expect(value(grid, "old 0")).toBeVisible();
  const texts = await page.evaluateHandle(() => {
    const seen: string[] = [];
    const note = () => seen.push(document.querySelector("[role=grid]")?.textContent ?? "");
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
    return seen;
  });
  await grid.press("ControlOrMeta+End");
  await showResult(page, "SELECT 'new ' || range AS new FROM range(1000)");
  await expect(value(grid, "new 0")).toBeVisible();
  const withNew = (await texts.jsonValue()).filter((text) => text.includes("new"));
  expect(withNew).not.toEqual([]);
  expect(withNew.filter((text) => text.includes("old"))).toEqual([]);
});

test("a result with no rows keeps its header and says so", async ({ page }) => {
  const grid = await showResult(page, "SELECT 1 AS n WHERE false");
  await expect(grid.getByRole("columnheader", { name: "n whole number" })).toBeVisible();
  await expect(page.getByText("No rows", { exact: true })).toBeVisible();
});

test("rows that cannot be read say so, and can be tried again", async ({ page }) => {
  const grid = await showResult(page, "SELECT 'item ' || range AS item FROM range(1000)");
  await expect(value(grid, "item 0")).toBeVisible();
  await page.evaluate(() => window.whence.saved());
  const mend = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = () => {
      throw new Error("The engine is out of reach.");
    };
    return () => void (Worker.prototype.postMessage = postMessage);
  });
  await grid.press("ControlOrMeta+End");
  const alert = page.getByRole("alert").filter({ hasText: "These rows could not be read." });
  await expect(alert).toBeVisible();
  await mend.evaluate((run) => run());
  await alert.getByRole("button", { name: "Try again" }).click();
  await expect(value(grid, "item 999")).toBeVisible();
  await expect(alert).toBeHidden();
});
