import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { coldTest, expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { makeXlsx } from "../support/xlsx.ts";

const valuesOf = (page: Page, name: string) =>
  page.evaluate(async (name) => (await window.whence.rows(name)).rows.map((row) => row.join()), name);

function paste(page: Page, text: string) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

test("next month's file is appended, mapped, reported and removed, and a range is pasted", async ({ page }) => {
  await page.addInitScript(() => Object.assign(window, { showOpenFilePicker: undefined }));
  const notebook = await Notebook.open(page);
  await notebook.drop({ name: "sales_july.csv", content: "id,amount\n1,10\n2,20\n" });
  const card = notebook.card("sales_july");
  await expect(card).toContainText("2 rows");
  await expect(card.getByRole("button", { name: /^Link/ })).toHaveCount(0);
  await page.evaluate(() => window.whence.setCell("total", "SELECT sum(amount) FROM sales_july"));

  const august = { name: "Sales 2026-08.csv", content: "August\n\nNet,ID,channel\n20,2,web\n30.50,3,shop\n" };
  await notebook.drop(august);
  await expect(notebook.dialog).toContainText("It looks like a file of sales_july");
  await expect(notebook.dialog.getByRole("radio", { name: /^Replace/ })).not.toBeChecked();
  await notebook.dialog.getByRole("radio", { name: /^Append/ }).check();
  await notebook.button("Append", notebook.dialog).click();
  await expect(notebook.dialog).toContainText("Read by total");
  await notebook.dialog.getByRole("combobox", { name: "Column that replaces amount" }).selectOption("Net");
  await notebook.button("Map and import").click();
  await expect(page.getByRole("status", { name: "Import report" })).toContainText(
    /Appended 2 rows.*1 row already in sales_july.csv.*new column, channel/s,
  );
  await card.getByRole("button", { name: /^Keep both/ }).click();
  await notebook.choose("sales_july", "Add the file name as a column");
  await expect(card).toContainText("4 columns");
  expect((await valuesOf(page, "sales_july")).at(-1)).toBe("3,30.50,shop,Sales 2026-08.csv");

  await notebook.pick(() => notebook.button("Append file to sales_july").click(), august);
  await expect(notebook.errors).toContainText("already in sales_july");
  await notebook.button("Remove sales_july.csv").click();
  await notebook.button("Remove file").click();
  await expect(notebook.dialog).toBeHidden();
  expect(await valuesOf(page, "sales_july")).toHaveLength(2);

  await notebook.dropOn(card, { name: "export.csv", content: "id,net\n9,1\n" });
  await notebook.dialog.getByRole("radio", { name: /^Replace/ }).check();
  await notebook.button("Replace", notebook.dialog).click();
  await expect.poll(() => valuesOf(page, "sales_july")).toEqual(["9,1.00,export.csv"]);

  await notebook.editor("total").focus();
  await paste(page, "in\tthe editor");
  await notebook.editor("total").blur();
  await paste(page, "region\ttarget\r\nNorth, far\t1,200.50\r\n");
  await notebook.expectOrder(["sales_july", "total", "pasted_range"]);
  expect(await valuesOf(page, "pasted_range")).toEqual(["North, far,1200.50"]);
});

test("a year of files is one confirmation, and a restated month replaces its own", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const month = (n: number, amount = n, mark = "") => ({
    name: `Sales 2026-${String(n).padStart(2, "0")}${mark}.csv`,
    content: `day,amount\n2026-${String(n).padStart(2, "0")}-15,${amount}\n`,
  });
  await notebook.drop(...Array.from({ length: 12 }, (_, index) => month(12 - index)));
  await expect(notebook.dialog).toContainText("Makes sales");
  await notebook.button("Import", notebook.dialog).click();
  await expect(notebook.card("sales")).toContainText("12 files, from Sales 2026-01.csv to Sales 2026-12.csv");
  await notebook.drop(month(2, 20, " v2"));
  await notebook.button("Replace Sales 2026-02.csv", notebook.dialog).click();
  await expect.poll(async () => (await valuesOf(page, "sales"))[1]).toBe("2026-02-15,20");

  const sheet = (name: string, cost: number) => ({
    name,
    rows: [
      ["item", "cost"],
      ["Rent", cost],
    ],
  });
  await notebook.drop({ name: "budget.xlsx", content: makeXlsx([sheet("North", 1), sheet("South", 2)]) });
  await notebook.dialog.getByRole("radio", { name: /^One source/ }).check();
  await notebook.button("Import", notebook.dialog).click();
  await expect(notebook.card("budget")).toContainText("2 rows");
  expect(await valuesOf(page, "budget")).toEqual(["Rent,1,North", "Rent,2,South"]);
});

function writeToDisk(page: Page, text: string) {
  return page.evaluate(async (text) => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle("stock.csv", { create: true });
    const stream = await handle.createWritable();
    await stream.write(text);
    await stream.close();
    // No test can drive the system's picker or drag from its desktop, so both hand over this real handle.
    Object.assign(window, { showOpenFilePicker: async () => [handle] });
    Object.assign(DataTransferItem.prototype, { getAsFileSystemHandle: async () => handle });
  }, text);
}

coldTest("a source stays linked to its file across a restart, and offers a refresh", async ({ page, profile }) => {
  const content = "item,count\nnails,5\n";
  const first = await Notebook.open(page);
  await writeToDisk(page, content);
  await first.drop({ name: "stock.csv", content });
  await first.button("Unlink stock.csv").click();
  await first.button("Link stock.csv to its file on disk").click();
  await expect(first.card("stock")).toContainText("Watched on disk");
  const bundle = unzipSync((await first.exportBundle({ caches: false })).content as Uint8Array);
  expect(
    Object.entries(bundle)
      .flatMap(([name, bytes]) => [name, strFromU8(bytes)])
      .join(),
  ).not.toMatch(/link|handle/i);
  await first.untilSaved();

  const later = new Notebook(await profile.restart());
  await expect(later.card("stock")).toContainText("Watched on disk");
  await writeToDisk(later.page, "item,count\nnails,7\n");
  await expect(later.card("stock")).toContainText("Changed on disk");
  await later.button("Refresh stock.csv").click();
  await later.expectRows("stock", [["nails", "7"]]);
  await expect(later.card("stock")).toContainText("Watched on disk");
  await later.page.evaluate(async () => (await navigator.storage.getDirectory()).removeEntry("stock.csv"));
  await expect(later.card("stock")).toContainText("Not found on disk");
});
