import type { Page } from "@playwright/test";
import { untilReadyOffline } from "../../support/browser.ts";
import { Notebook } from "../../support/notebook.ts";

export const CELLS = 300;

/** Found by CSS, since a search by role is itself a long task on so large a page. */
export const editorOf = (page: Page, name: string) => page.locator(`[aria-label="SQL of ${name}"]`);
export const graphNodeOf = (page: Page, name: string) => page.locator(`.graph-node [aria-label^="${name},"]`);

/** The SQL of `step_i`, where each is read by up to four others. */
export const tree = (i: number) =>
  i === 0 ? "SELECT i AS n FROM range(20) t(i)" : `SELECT a.n + ${i} AS n FROM step_${(i - 1) >> 2} a`;

/** Layers of twenty, where each joins two of the layer before. */
export const joins = (i: number) =>
  i < 20 ? tree(0) : `SELECT a.n FROM step_${i - 20} a JOIN step_${i - 20 - (i % 20) + ((i + 3) % 20)} b USING (n)`;

/** Opens the app on `step_0` to `step_299`, run and drawn. */
export async function openManyCells(page: Page, sqlOf = tree) {
  await Notebook.open(page);
  await untilReadyOffline(page);
  const queries = Array.from({ length: CELLS }, (_, i) => sqlOf(i));
  await page.evaluate(async (queries) => {
    await Promise.all(queries.map((sql, i) => window.whence.setCell(`step_${i}`, sql)));
    await window.whence.run();
    await window.whence.saved();
  }, queries);
  await graphNodeOf(page, `step_${CELLS - 1}`).waitFor({ state: "attached" });
}

export function edgesDrawn(page: Page) {
  return page
    .locator("[data-edges] .line")
    .evaluateAll((paths) => paths.flatMap((path) => path.getAttribute("d")?.match(/M/g) ?? []).length);
}
