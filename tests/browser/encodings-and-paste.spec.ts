import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("a guessed encoding is mended on the card, and a copy of its rows pastes back", async ({ page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const notebook = await Notebook.open(page);
  const rowsOf = (name: string) => page.evaluate(async (name) => (await window.whence.rows(name)).rows, name);
  await page.evaluate(async () => {
    const text = "item;net\n\xcc\xee\xeb\xee\xea\xee;30\n\xd5\xeb\xe5\xe1;28\n";
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    await window.whence.addFile(new File([bytes], "shop.csv"));
  });
  const card = notebook.card("shop");
  await expect(card).toContainText("The file is not Unicode");
  await card.getByRole("combobox", { name: "Encoding of shop" }).selectOption("Cyrillic (1251)");
  await expect(card).toContainText('windows-1251 ("Молоко")');

  await page.evaluate(async () => {
    await window.whence.setCell("codes", "SELECT net::VARCHAR AS code, ' ' || item AS item, net / 8 AS n FROM shop");
    await window.whence.run("codes");
  });
  await notebook.card("codes").getByRole("gridcell").first().click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("Хлеб");
  await page.keyboard.press("ControlOrMeta+v");
  await expect(notebook.card("pasted_range")).toContainText("2 rows");
  expect((await rowsOf("pasted_range")).map(([code, item, n]) => [code, item, Number(n)])).toEqual([
    ["30", " Молоко", 3.75],
    ["28", " Хлеб", 3.5],
  ]);
});
