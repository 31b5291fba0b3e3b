import type { Page } from "@playwright/test";
import { untilReadyOffline } from "../../support/browser.ts";
import { Notebook } from "../../support/notebook.ts";
import { customersCsv, fileInPage, ordersCsv } from "./files.ts";

export const CHAIN = {
  paid: "SELECT id, day, customer, product, amount * units AS net, reference FROM orders WHERE status = 'paid'",
  joined: "SELECT p.*, c.segment FROM paid p JOIN customers c USING (customer)",
  summary: "SELECT segment, sum(net) AS net FROM joined GROUP BY segment ORDER BY segment",
};

/** Opens the app with the sources `orders` and `customers` and the given cells, which have not run. */
export async function openChain(page: Page, rows: number, cells: Record<string, string> = CHAIN) {
  const notebook = await Notebook.open(page);
  await untilReadyOffline(page);
  for (const file of [ordersCsv(rows), customersCsv()]) {
    await page.evaluate((file) => window.whence.addFile(file), await fileInPage(page, file));
  }
  await page.evaluate(async (cells) => {
    for (const [name, sql] of Object.entries(cells)) await window.whence.setCell(name, sql);
    await window.whence.saved();
  }, cells);
  return notebook;
}
