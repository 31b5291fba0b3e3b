import fs from "node:fs";
import * as SheetJS from "@e965/xlsx";
import type { Locator, Page } from "@playwright/test";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test, untilReadyOffline } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

async function command(page: Page, words: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("combobox", { name: "Command or name" })).toBeFocused();
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

async function tabTo(page: Page, target: Locator) {
  for (let presses = 0; presses < 40 && !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

async function downloaded(page: Page, ask: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), ask()]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

test("the whole job by keyboard, from a file to a saved table and a bundle", async ({ page }) => {
  const notebook = await Notebook.open(page);
  await expectAccessible(page);
  await notebook.pick(() => command(page, "Add file"), {
    name: "sales.csv",
    content: "item,amount\n=tea,1.50\nrye,2.25\n",
  });
  await notebook.card("sales").waitFor();
  await command(page, "Add cell");
  await expect(notebook.editor("01_step")).toBeFocused();
  await page.keyboard.insertText("SELECT item, -amount AS owed FROM sales");
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await notebook.expectState("01_step", "Fresh");

  await page.keyboard.press("Escape");
  await tabTo(page, notebook.button("Save 01_step"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem", { name: /xlsx/ })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  const csv = await downloaded(page, () => page.keyboard.press("Enter"));
  expect([csv.name, csv.bytes.toString()]).toEqual(["01_step.csv", "\ufeffitem,owed\r\n'=tea,-1.50\r\nrye,-2.25\r\n"]);

  await command(page, "Export bundle");
  await expect(notebook.dialog.getByRole("radio", { name: "Backup" })).toBeFocused();
  await page.keyboard.press("Space");
  await tabTo(page, notebook.button("Export"));
  expect((await downloaded(page, () => page.keyboard.press("Enter"))).name).toBe("My workspace.whence.zip");

  for (const [words, landmark] of [
    ["Import settings of sales", notebook.dialog.getByRole("grid", { name: "Result" })],
    ["Show storage", notebook.button("Clear caches")],
  ] as const) {
    await command(page, "sales");
    await command(page, words);
    await landmark.waitFor();
    await expectAccessible(page, "[role=dialog]");
    await page.keyboard.press("Escape");
    await expect(notebook.dialog).toBeHidden();
  }
});

test("the sample opens offline, and its results are saved as one workbook", async ({ page, host }) => {
  const notebook = await Notebook.open(page);
  await untilReadyOffline(page);
  host.down = true;
  await notebook.button("Open the sample").click();
  await notebook.graph.getByRole("button", { name: /^half_year_report, report, fresh/ }).waitFor();

  await notebook.chooseForWorkspace("Save cells as a workbook");
  await expectAccessible(page, "[role=dialog]");
  const { bytes } = await downloaded(page, () => notebook.button("Save workbook").click());
  const { SheetNames, Sheets } = SheetJS.read(bytes);
  expect(SheetNames).toEqual(["02_monthly_revenue", "03_segment_summary", "04_half_year", "Sources"]);
  const { rows } = await page.evaluate(() => window.whence.rows("04_half_year"));
  expect(Sheets["04_half_year"].A2).toMatchObject({ t: "n", v: Number(rows[0][0]) });
});
