import type { Page } from "@playwright/test";

interface FirstScreen {
  /** From the start of the navigation to the end of the frame that shows it. */
  ms: number;
  /** The text of the element that was waited for. */
  text: string;
  /** The scripts and style sheets that were asked for until it was in the page. */
  code: string[];
}

export const FIRST_ROWS = 'article [role="gridcell"]';

/** Opens the app, and watches for the first element of `selector` that has text. */
export async function openUntil(page: Page, selector: string): Promise<FirstScreen> {
  const script = await page.addInitScript((selector) => {
    const shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const text = document.querySelector(selector)?.textContent.trim();
        if (!text) return;
        observer.disconnect();
        const at = performance.now();
        requestAnimationFrame(() => setTimeout(() => resolve({ at, ms: performance.now(), text })));
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
    Object.assign(window, { shown });
  }, selector);
  await page.goto("./", { waitUntil: "commit" });
  const found = await page.evaluate(async () => {
    const { at, ms, text } = await (Reflect.get(window, "shown") as Promise<{ at: number; ms: number; text: string }>);
    // A file is listed only once it has arrived.
    await window.whence.ready;
    const early = performance.getEntriesByType("resource").filter(({ startTime }) => startTime <= at);
    return { ms, text, code: early.map(({ name }) => name).filter((name) => /\.(js|css)$/.test(name)) };
  });
  await script.dispose();
  return found;
}
