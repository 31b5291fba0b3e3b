import { untilReadyOffline } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { expect, test } from "./support/bench.ts";
import { recordLongestTask } from "./support/longest-task.ts";
import { CELLS, edgesDrawn, editorOf, graphNodeOf, openManyCells } from "./support/many-cells.ts";

test(`the longest task on the main thread, with ${CELLS} cells`, async ({ page }) => {
  await openManyCells(page);
  const runStale = page.locator("header button", { hasText: "Run stale" });
  async function typing(work: string, cell: string, text: string) {
    await editorOf(page, cell).press("ControlOrMeta+End");
    await page.waitForTimeout(500);
    await recordLongestTask(page, work, () => page.keyboard.type(text, { delay: 120 }));
  }

  await typing("typing that makes every cell stale", "step_0", " WHERE i > 2");
  await expect(runStale).toHaveText(`Run stale (${CELLS})`);

  await recordLongestTask(page, "recolouring while all run", () => page.evaluate(() => window.whence.run()));
  await expect(runStale).toHaveText("Run stale (0)");
  await page.evaluate(() => window.whence.saved());

  await typing("typing that adds an edge", "step_1", ", step_60 b");
  await expect.poll(() => edgesDrawn(page)).toBe(CELLS);

  await typing("typing that closes a cycle", "step_0", " AND EXISTS (FROM step_299)");
  await expect(graphNodeOf(page, "step_299")).toHaveAttribute("aria-label", /failed/);

  const nodes = await Promise.all(
    ["step_2", "step_250", "step_40"].map((name) => graphNodeOf(page, name).elementHandle()),
  );
  await recordLongestTask(page, "selecting nodes", async () => {
    for (const node of nodes) {
      await node!.dispatchEvent("click");
      await page.waitForTimeout(700);
    }
  });
  await expect(editorOf(page, "step_40")).toBeInViewport();

  const add = await page.locator("header button", { hasText: "Add cell" }).elementHandle();
  await recordLongestTask(page, "adding a cell", () => add!.dispatchEvent("click"));
  await expect(page.locator(".graph-node")).toHaveCount(CELLS + 1);
  await expect(page.locator(".cm-content:focus")).toBeInViewport();
});

test("the longest task on the main thread, with 10,000 typed rows", async ({ page }) => {
  await Notebook.open(page);
  await untilReadyOffline(page);
  await page.evaluate(async () => {
    const types = { account: "VARCHAR", amount: "DECIMAL(18,2)", day: "DATE", centre: "BIGINT", note: "VARCHAR" };
    const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
    const rows = Array.from({ length: 10_000 }, (_, i) => [
      `A${i}`,
      `${i}.25`,
      "2026-07-31",
      `${i % 90}`,
      `Entry ${i}`,
    ]);
    await window.whence.setTable("entries", { columns, rows });
    await window.whence.setCell("total", "SELECT sum(amount) FROM entries");
    await window.whence.run();
    await window.whence.saved();
  });
  await page.locator('[aria-label="Rows of entries"] [aria-rowindex="2"] [aria-colindex="3"]').click();
  const typing = (text: string) => async () => {
    await page.keyboard.type(text, { delay: 120 });
    await page.waitForTimeout(1500);
  };
  await recordLongestTask(page, "typing and saving", typing("12.5\n7\n300\n41\n"), "10,000 typed rows");
  await page.getByRole("switch", { name: "Auto-rerun" }).click();
  await page.locator('[aria-label="Rows of entries"] [aria-rowindex="6"] [aria-colindex="3"]').click();
  await recordLongestTask(page, "typing with the automatic rerun", typing("5\n6\n7\n8\n"), "10,000 typed rows");
  await expect(page.locator("header button", { hasText: "Run stale" })).toHaveText("Run stale (0)");
  expect(await page.evaluate(async () => (await window.whence.edits("entries")).length)).toBe(10_008);
});
