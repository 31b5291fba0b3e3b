import type { Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";

const graphOf = (page: Page) => page.getByRole("region", { name: "Lineage graph" });
const node = (page: Page, name: string) => graphOf(page).getByRole("button", { name: new RegExp(`^${name},`) });
const placeOf = async (page: Page, name: string) => (await node(page, name).boundingBox())!;

async function setCells(page: Page, cells: Record<string, string>) {
  await page.evaluate(async (cells) => {
    await Promise.all(Object.entries(cells).map(([name, sql]) => window.whence.setCell(name, sql)));
  }, cells);
}

async function addOrders(page: Page) {
  await page.evaluate(() => window.whence.addFile(new File(["id,amount\n1,2.50\n2,4.00\n"], "orders.csv")));
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.evaluate(() => window.whence.ready);
});

test("it runs from file to cell, and a run recolours it without moving it", async ({ page }) => {
  await addOrders(page);
  await setCells(page, { total: "SELECT sum(amount) FROM orders" });
  await expect(node(page, "total")).toContainText("Stale");
  await expect(node(page, "total")).toHaveAttribute("title", /It has no result yet/);
  await expect(node(page, "orders")).toContainText("2 rows");
  const [file, source, cell] = await Promise.all(["orders.csv", "orders", "total"].map((name) => placeOf(page, name)));
  expect(file.x + file.width).toBeLessThan(source.x);
  expect(source.x + source.width).toBeLessThan(cell.x);

  await page.evaluate(() => window.whence.run());
  await expect(node(page, "total")).toHaveAccessibleName("total, cell, fresh, 1 row");
  expect(await placeOf(page, "total")).toEqual(cell);
});

test("it shows what is running and what is queued", async ({ page }) => {
  await setCells(page, { slow: "SELECT sum(hash(range) % 7) FROM range(100000000000)", next: "FROM slow" });
  await page.evaluate(() => void window.whence.run());
  await expect(node(page, "slow")).toContainText("Running");
  await expect(node(page, "next")).toContainText("Queued");
  await page.evaluate(() => window.whence.cancel());
  await expect(node(page, "next")).toContainText("Stale");
});

test("a click or Enter selects a node, and a file selects its source", async ({ page }) => {
  await addOrders(page);
  await setCells(page, { total: "FROM orders" });
  await node(page, "total").waitFor();
  await node(page, "orders.csv").click();
  await expect(node(page, "orders")).toHaveAttribute("aria-current", "true");
  await node(page, "total").press("Enter");
  await expect(node(page, "total")).toHaveAttribute("aria-current", "true");
  await expect(node(page, "orders")).toHaveAttribute("aria-current", "false");
});

test("cycles and self-references are drawn", async ({ page }) => {
  await setCells(page, { ping: "FROM pong", pong: "FROM ping", own: "FROM own", below: "FROM own" });
  for (const name of ["ping", "pong", "own"]) await expect(node(page, name)).toContainText("Failed");
  await expect(node(page, "below")).toContainText("Blocked");
  await expect(graphOf(page).locator("[data-edges=unlit] .line")).toHaveAttribute("d", /^(M[^M]+){4}$/);
});

test("it refits as it grows, but not once it has been panned", async ({ page }) => {
  await setCells(page, { c0: "SELECT 1" });
  const { width: fullWidth } = await placeOf(page, "c0");
  await setCells(page, Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`c${n}`, `FROM c${n - 1}`])));
  await expect(node(page, "c6")).toBeInViewport({ ratio: 0.99 });
  const fitted = await placeOf(page, "c0");
  expect(fitted.width).toBeLessThan(fullWidth);

  await page.mouse.move(fitted.x + 100, fitted.y - 100);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 160, fitted.y - 60, { steps: 4 });
  await page.mouse.up();
  const panned = await placeOf(page, "c0");
  expect([Math.round(panned.x - fitted.x), Math.round(panned.y - fitted.y)]).toEqual([60, 40]);
  await setCells(page, { c7: "FROM c6" });
  await node(page, "c7").waitFor();
  expect(await placeOf(page, "c0")).toEqual(panned);

  await graphOf(page).getByRole("button", { name: "Fit the graph" }).click();
  await expect(node(page, "c7")).toBeInViewport({ ratio: 0.99 });
  const { width } = await placeOf(page, "c0");
  await graphOf(page).getByRole("button", { name: "Zoom in" }).click();
  expect((await placeOf(page, "c0")).width).toBeGreaterThan(width);
});

test("300 cells all fit, the keyboard brings a node into view, and an edit redraws only what it changes", async ({
  page,
}) => {
  await addOrders(page);
  const sqlOf = (n: number) => (n < 20 ? "FROM orders" : `FROM c${n - 20} UNION FROM c${Math.floor(n / 3) - 5}`);
  await setCells(page, Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`c${n}`, sqlOf(n)])));
  await expect(node(page, "c299")).toBeInViewport();
  await expect(node(page, "orders.csv")).toBeInViewport();
  await expect(graphOf(page).getByRole("button", { name: /, cell, stale/ })).toHaveCount(300);
  // From afar, the state still has a shape.
  await expect(graphOf(page).locator("[data-states=stale]")).toHaveAttribute("d", /^(M[^M]+){300}$/);

  for (let i = 0; i < 6; i++) await graphOf(page).getByRole("button", { name: "Zoom in" }).click();
  await expect(node(page, "c299")).not.toBeInViewport();
  await node(page, "c298").press("Tab");
  await expect(node(page, "c299")).toBeInViewport({ ratio: 0.99 });

  await expect(graphOf(page).locator(".card.far")).toHaveCount(0);
  await page.evaluate(() => void document.querySelector<HTMLElement>(":focus")?.blur());
  const touched = await graphOf(page).evaluateHandle((graph) => {
    const names = new Set<string>();
    new MutationObserver((records) => {
      for (const { target } of records) {
        const element = target instanceof Element ? target : target.parentElement!;
        names.add(element.closest(".card")?.querySelector(".name")?.textContent ?? element.outerHTML.slice(0, 80));
      }
    }).observe(graph.querySelector(".graph-stage")!, {
      subtree: true,
      attributes: true,
      childList: true,
      characterData: true,
    });
    return names;
  });
  for (const typed of [" ", " L", " LIMIT 1"]) await setCells(page, { c5: sqlOf(5) + typed });
  expect(await touched.evaluate((names) => [...names])).toEqual([]);
  await page.evaluate(() => window.whence.run("c0"));
  await expect(node(page, "c0")).toHaveAccessibleName(/fresh/);
  expect(await touched.evaluate((names) => [...names])).toEqual(["c0"]);
});
