import fs from "node:fs";
import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";

const node = (page: Page, name: string) =>
  page.getByRole("button", { name: new RegExp(`^${name}, (cell|source|file)`) });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const item = (page: Page, name: string) => page.getByRole("menuitem", { name });

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.evaluate(async () => {
    await window.whence.ready;
    await window.whence.addFile(new File(["id,amount\n1,2.50\n2,4.00\n"], "orders.csv"));
    await window.whence.setCell("paid", "FROM orders");
    await window.whence.setCell("other", "FROM orders");
    await window.whence.run();
    await window.whence.setCell("net sales", "FROM paid");
    await window.whence.setCell("broken", "FROM paid, nowhere");
  });
  await node(page, "broken").waitFor();
});

test("selecting lights the lineage, and a node's menu acts on it", async ({ page }) => {
  const warnings: string[] = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
  await node(page, "paid").click();
  await expect(node(page, "orders.csv")).toHaveAccessibleDescription(/upstream/);
  await expect(node(page, "net sales")).toHaveAccessibleDescription(/downstream/);
  await expect(node(page, "other")).toHaveAttribute("data-light", "dim");
  await expect(page.getByText("A fault in paid would reach 2 cells: net sales, broken.")).toBeVisible();
  await expectAccessible(page, ".lineage-graph", ".menu");
  await page.keyboard.press("Escape");
  await expect(node(page, "other")).not.toHaveAttribute("data-light");
  await node(page, "paid").click();
  await page.locator(".graph-stage").click({ position: { x: 30, y: 30 } });
  await expect(node(page, "paid")).toHaveAttribute("aria-current", "false");

  await node(page, "net sales").click({ button: "right" });
  await item(page, "Run up to here").click();
  await expect(page.getByRole("dialog")).toContainText("net sales");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await button(page, "Actions for net sales").click();
  await item(page, "New cell that reads it").click();
  await expect(page.locator(".cm-content:focus")).toContainText('FROM "net sales"');

  await node(page, "paid").press("Enter");
  await page.keyboard.press("Tab");
  await expect(button(page, "Actions for paid")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(item(page, "Run up to here")).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/paid/);
  expect(warnings.filter((text) => text.includes("svelte"))).toEqual([]);
});

test("it is searched, fills the screen, and is saved as a picture", async ({ page }) => {
  await button(page, "Full screen").click();
  expect(await page.getByRole("main", { name: /full screen/ }).boundingBox()).toMatchObject({
    x: 0,
    y: 0,
    width: 1440,
  });
  const search = page.getByRole("searchbox", { name: "Search the graph" });
  await search.fill("missing+");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await search.fill("1+net sales");
  await expect(page.getByText("2 matches")).toBeVisible();
  await search.press("Enter");
  await expect(node(page, "paid")).toHaveAttribute("aria-current", "true");

  const before = (await node(page, "paid").boundingBox())!;
  await page.getByRole("img", { name: "Minimap" }).click({ position: { x: 10, y: 48 } });
  await expect.poll(async () => (await node(page, "paid").boundingBox())!.x).toBeGreaterThan(before.x);
  await button(page, "Legend").click();
  await expect(page.getByRole("dialog", { name: "Legend" })).toContainText("Downstream");
  await expectAccessible(page, ".lineage-graph", ".menu");
  await page.keyboard.press("Escape");
  await button(page, "Show only the matches").click();
  await expect(node(page, "other")).toBeHidden();
  await search.press("Escape");
  await expect(node(page, "other")).toBeVisible();

  const save = async (format: string) => {
    await button(page, "Save the graph").click();
    const [download] = await Promise.all([page.waitForEvent("download"), item(page, `Save as ${format}`).click()]);
    return fs.readFileSync(await download.path());
  };
  const [svg, png, mermaid] = [String(await save("SVG")), await save("PNG"), String(await save("Mermaid"))];
  expect(svg).toContain(">net sales</text>");
  expect(png.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)![1]));
  expect(mermaid.match(/-->/g)).toHaveLength(5);

  await search.press("Escape");
  await search.press("Escape");
  await expect(page.getByRole("region", { name: "Lineage graph" }).getByRole("searchbox")).toBeFocused();
  await expect(button(page, "Full screen")).toBeVisible();
});
