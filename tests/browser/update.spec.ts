import type { Page } from "@playwright/test";
import { expect, untilReadyOffline } from "../support/browser.ts";
import { buildTest } from "../support/builds.ts";
import { Notebook } from "../support/notebook.ts";

const noticeOf = (page: Page) => page.getByRole("complementary", { name: "Update" });
const release = (page: Page) => page.locator("html[data-release=next]");

buildTest(
  "a new version waits for consent and for both tabs, then reloads both",
  async ({ page, context, publish }) => {
    const first = await Notebook.open(page);
    await untilReadyOffline(page);
    const second = await Notebook.open(await context.newPage());
    await second.page.evaluate(async () => {
      await window.whence.newWorkspace("Payroll");
      await window.whence.setCell("slow", "SELECT sum(hash(range)) FROM range(1000000000000)");
    });
    await expect(noticeOf(page)).toBeHidden();

    const next = publish();
    next.change("index.html", (html) => html.replace("<html", '<html data-release="next"'));
    next.change("sw.js", (code) => code.replace(/(index\.html["`],\s*"?revision"?:\s*["`])/, "$1next"));
    await page.evaluate(() => dispatchEvent(new Event("online")));
    for (const tab of [page, second.page])
      await expect(noticeOf(tab)).toContainText("A new version of Whence is ready");

    await second.runStaleButton.click();
    await second.expectState("slow", "Running");
    await first.button("Update").click();
    await expect(noticeOf(page)).toContainText("The tab with Payroll is busy: Running slow");

    const putBack = await second.page.evaluateHandle(async () => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("The disk is full.", "QuotaExceededError");
      };
      await window.whence.cancel();
      await window.whence.setCell("slow", "SELECT 'kept'");
      return () => void (IDBObjectStore.prototype.put = put);
    });
    await expect(noticeOf(page)).toContainText("The tab with Payroll has changes that are not saved");
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state)).toBe("installed");
    await page.evaluate(() => window.whence.setCell("mine", "SELECT 'also kept'"));

    await putBack.evaluate((restore) => restore());
    // The browser swaps service workers only once the old one is idle, which can take it over half a minute.
    for (const tab of [page, second.page]) await expect(release(tab)).toBeAttached({ timeout: 100_000 });
    await expect(first.editor("mine")).toHaveText("SELECT 'also kept'");
    await expect(second.editor("slow")).toHaveText("SELECT 'kept'");
    await expect(noticeOf(page)).toBeHidden();
  },
);
