import type { Page } from "@playwright/test";
import { untilReadyOffline, type Profile } from "../../support/browser.ts";
import { Notebook } from "../../support/notebook.ts";
import { expect } from "./bench.ts";
import { fileInPage } from "./files.ts";
import { untilIdle } from "./idle.ts";
import { peakMemory } from "./memory.ts";
import { orderTotals } from "./orders.ts";

/** Opens the app, and waits until it has nothing left to do. */
export async function openIdle(page: Page) {
  await Notebook.open(page);
  await page.evaluate(() => window.whence.ready);
  await untilReadyOffline(page);
  await untilIdle(page);
}

/** The milliseconds from a drop until a grid of `rows` rows shows values. A dialog gets its proposed answer at once. */
export async function timeDrop(page: Page, path: string, rows: number) {
  const file = await fileInPage(page, path);
  return file.evaluate(async (file, rows) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(file);
    const start = performance.now();
    for (const type of ["dragenter", "dragover", "drop"]) {
      const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
      document.querySelector("main")!.dispatchEvent(event);
    }
    const firstValue = `[role=grid][aria-rowcount="${rows + 1}"][aria-busy=false] [role=gridcell]`;
    await new Promise<void>((resolve, reject) => {
      let answered: HTMLElement | null = null;
      const observer = new MutationObserver(() => {
        const answer = document.querySelector<HTMLElement>("[role=dialog] [type=submit], dialog [type=submit]");
        if (answer && !answered) (answered = answer).click();
        const alert = document.querySelector("[role=alert]")?.textContent.trim();
        if (alert) reject(new Error(alert));
        if (!document.querySelector(firstValue)?.textContent.trim()) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    });
    // A task that is queued in a frame runs once that frame is painted.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, rows);
}

/** One row of aggregates over the source `orders`, as text. */
export function totalsOf(page: Page, aggregates = "count(*), sum(amount)") {
  return page.evaluate(async (aggregates) => {
    await window.whence.setCell("totals", `SELECT ${aggregates} FROM orders`);
    await window.whence.run();
    return (await window.whence.rows("totals")).rows[0];
  }, aggregates);
}

/** Drops a file of orders on a browser that has done nothing yet, checks what arrived, and closes the browser. */
export async function measureImport(profile: Profile, path: string, rows: number) {
  await openIdle(profile.page);
  const { value: ms, mb } = await peakMemory(profile, () => timeDrop(profile.page, path, rows));
  expect(await totalsOf(profile.page)).toEqual(orderTotals(rows));
  await profile.discard();
  return { ms, mb };
}
