import type { Page } from "@playwright/test";
import { untilReadyOffline } from "../../support/browser.ts";
import { Notebook } from "../../support/notebook.ts";

export const CELLS = 300;

/** Found by CSS, since a search by role is itself a long task on so large a page. */
export const editorOf = (page: Page, name: string) => page.locator(`[aria-label="SQL of ${name}"]`);
export const graphNodeOf = (page: Page, name: string) => page.locator(`.graph-node [aria-label^="${name},"]`);

/** Opens the app on `step_0` to `step_299`, run and drawn. Each is read by up to four others. */
export async function openManyCells(page: Page) {
  await Notebook.open(page);
  await untilReadyOffline(page);
  await page.evaluate(async (count) => {
    const { whence } = window;
    const sqlOf = (i: number) =>
      i === 0 ? "SELECT i AS n FROM range(20) t(i)" : `SELECT a.n + ${i} AS n FROM step_${(i - 1) >> 2} a`;
    await Promise.all(Array.from({ length: count }, (_, i) => whence.setCell(`step_${i}`, sqlOf(i))));
    await whence.run();
    await whence.saved();
  }, CELLS);
  await graphNodeOf(page, `step_${CELLS - 1}`).waitFor({ state: "attached" });
}

export function edgesDrawn(page: Page) {
  return page
    .locator("[data-edges] .line")
    .evaluateAll((paths) => paths.flatMap((path) => path.getAttribute("d")?.match(/M/g) ?? []).length);
}
