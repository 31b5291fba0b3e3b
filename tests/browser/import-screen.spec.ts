import type { Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { makeXlsx, xlsxParts, zipParts } from "../support/xlsx.ts";

function screenOf(page: Page) {
  const dialog = page.getByRole("dialog", { name: /^Import settings/ });
  const sheet = dialog.getByRole("grid", { name: /^Cells of/ });
  return {
    dialog,
    sheet,
    result: dialog.getByRole("grid", { name: "Result" }),
    account: dialog.getByRole("status", { name: "Account of the rows" }),
    row: (name: string) => sheet.getByRole("rowheader", { name, exact: true }),
    button: (name: string) => dialog.getByRole("button", { name, exact: true }),
    choose: (name: string, label: string) =>
      dialog.getByRole("combobox", { name, exact: true }).selectOption({ label }),
    async type(name: string, text: string) {
      await dialog.getByRole("textbox", { name, exact: true }).fill(text);
      await page.keyboard.press("Enter");
    },
    async open(notebook: Notebook, source: string) {
      await notebook.button(`Import settings of ${source}`).click();
      await sheet.waitFor();
    },
  };
}

const SALES = makeXlsx([
  {
    name: "July",
    rows: [
      ["Sales in July"],
      [],
      ["item", "units", "amount"],
      ["tea", 1, 1.5],
      ["rye", 2, 2],
      ["oats", 4, 4],
      ["Total", null, 7.5],
    ],
  },
  {
    name: "Old",
    hidden: true,
    rows: [
      ["item", "amount"],
      ["figs", 9],
    ],
  },
]);

test("settings are tried on a workbook, and change nothing until they are applied", async ({ page, context }) => {
  const notebook = await Notebook.open(page);
  const screen = screenOf(page);
  await notebook.drop({ name: "sales.xlsx", content: SALES });
  await notebook.card("sales").waitFor();
  await notebook.addCell("counted", "SELECT sum(units) FROM sales");
  await notebook.runStale();
  await screen.open(notebook, "sales");
  await expect(screen.account).toHaveText("3 rows loaded; 3 left out; amount adds up to the Total in C7");
  for (const row of ["Title 1", "Blank 2", "Header 3", "4", "Total 7"]) await expect(screen.row(row)).toBeVisible();

  await screen.choose("Rows", "Keep all but blank rows");
  await expect(screen.account).toHaveText("4 rows loaded; 2 left out");
  await screen.choose("Rows", "Auto: no totals or notes");

  await screen.choose("Type of amount", "Whole number");
  await expect(screen.dialog.getByText("amount has 1 value that a column of whole numbers cannot hold")).toBeVisible();
  await expect(screen.account).toHaveText("3 rows loaded; 3 left out; amount loses values that do not fit its type");
  await screen.button("Show row 4").click();
  await expect(screen.sheet.getByRole("row", { selected: true }).getByTitle(/cannot hold/)).toHaveText("1.5");

  await screen.type("Range", "C9:A1");
  await expect(screen.dialog.getByRole("alert")).toContainText("ends before it starts");
  await screen.type("Range", "K40");
  await expect(screen.dialog.getByRole("alert")).toContainText("no table in this range");
  await expect(screen.button("Apply")).toBeDisabled();
  await screen.type("Range", "");
  await screen.choose("Sheet", "Old (hidden)");
  await expect(screen.result.getByRole("gridcell")).toHaveText(["figs", "9"]);
  await screen.choose("Sheet", "July");
  await screen.row("4").click();
  await screen.button("Header here").click();
  await expect(screen.row("Header 4")).toBeVisible();
  await screen.button("Discard").click();
  await notebook.expectStale(0);

  await screen.open(notebook, "sales");
  await screen.row("5").click();
  await screen.button("End here").click();
  await expect(screen.row("Out of range 6")).toBeVisible();
  await screen.type("Name of units", "Item");
  await expect(screen.dialog.getByRole("alert")).toContainText("Two columns are called Item");
  await screen.dialog.getByRole("textbox", { name: "Name of units" }).fill("boxes");
  await page.keyboard.press("Tab");
  await screen.button("Apply").click();
  await expect(screen.dialog.getByRole("alert")).toContainText("no column units, which counted reads");
  await screen.button("Apply anyway").click();
  await expect(screen.dialog).toBeHidden();
  await notebook.expectRows("sales", [
    ["tea", "1", "1.5"],
    ["rye", "2", "2.0"],
  ]);
  await notebook.expectStale(1);
  await notebook.untilSaved();

  const other = await Notebook.open(await context.newPage());
  const readOnly = screenOf(other.page);
  await other.card("sales").getByRole("button", { name: /^Show/ }).first().click();
  await expect(readOnly.account).toContainText("2 rows loaded");
  await expect(readOnly.button("Apply")).toBeDisabled();
});

test("questions are answered with a click each, and a far cell can be reached", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const screen = screenOf(page);
  await notebook.drop({ name: "bank.csv", content: "day;amount\n03/04/2026;1.299\n05/06/2026;2.500\n" });
  await screen.button("3 April 2026 day first").click();
  await screen.button("1299 decimal comma").click();
  const rows = [
    ["2026-04-03", "1299"],
    ["2026-06-05", "2500"],
  ];
  await expect(screen.result.getByRole("gridcell")).toHaveText(rows.flat());
  await screen.choose("Delimiter", "Tab");
  await expect(screen.sheet.getByRole("gridcell", { name: "day;amount" })).toBeVisible();
  await screen.choose("Delimiter", "Semicolon");
  await screen.button("Apply").click();
  await expect(screen.dialog).toBeHidden();
  await notebook.expectRows("bank", [
    ["2026-04-03", "1,299"],
    ["2026-06-05", "2,500"],
  ]);

  const parts = xlsxParts([
    {
      name: "S",
      rows: [
        ["a", "b"],
        ["x", 1],
      ],
    },
  ]);
  const path = Object.keys(parts).find((each) => parts[each].includes("</sheetData>"))!;
  parts[path] = parts[path].replace(
    "</sheetData>",
    '<row r="1048576"><c r="XFD1048576"><v>77</v></c></row></sheetData>',
  );
  await notebook.drop({ name: "far.xlsx", content: zipParts(parts) });
  await screen.open(notebook, "far");
  await screen.sheet.evaluate((sheet) => sheet.scrollTo(sheet.scrollWidth, sheet.scrollHeight));
  await expect(screen.sheet.getByRole("gridcell", { name: "77" })).toBeInViewport();
  await expect(screen.sheet.getByRole("columnheader", { name: "XFD" })).toBeInViewport();
  expect(await screen.sheet.getByRole("gridcell").count()).toBeLessThan(1000);
});

test("a budget is reshaped from the menus of its rows and columns, and traced to its cell", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const screen = screenOf(page);
  const pick = async (menu: string, item: string) => {
    await screen.button(menu).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const content =
    "area,item,state,Jan 26,Feb 26,Year\nNorth,tea,ok,1,2,3\n,rye,void,40,50,90\n,oats,ok,600,7.25,607.25\n";
  await notebook.drop({ name: "budget.csv", content });
  await screen.open(notebook, "budget");
  await screen.row("3").click();
  await pick("Leave out", "All rows with “void” in state");
  await expect(screen.row("Left out 3")).toBeVisible();
  await pick("More for area", "Fill labels down");
  await pick("More for Jan 26", "Unpivot Jan 26 to Feb 26");
  await screen.dialog.getByRole("button", { name: /^A total: leave it out/ }).click();
  await screen.choose("Type of value", "Whole number");
  await screen.dialog.getByRole("checkbox", { name: /^Round value/ }).check();
  await expect(screen.account).toHaveText("4 rows loaded; 1 left out");
  await screen.button("Apply").click();
  await expect(screen.dialog).toBeHidden();
  await notebook.expectRows("budget", [
    ["North", "tea", "ok", "Jan 26", "1"],
    ["North", "tea", "ok", "Feb 26", "2"],
    ["North", "oats", "ok", "Jan 26", "600"],
    ["North", "oats", "ok", "Feb 26", "7"],
  ]);

  await notebook.card("budget").getByRole("gridcell", { name: "7", exact: true }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Where did this come from?" }).click();
  await notebook.button("Show in the sheet").click();
  await expect(page.getByTitle("Flows into the figure")).toHaveText(["7.25"]);
});

test("a large source shows its saved import and its first rows while the rest is read", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const screen = screenOf(page);
  const lines = Array.from({ length: 40_000 }, (_, i) => `item ${i},${i},2.50\n`);
  await notebook.drop({ name: "sales.csv", content: `Sales in July\n\nitem,units,amount\n${lines.join("")}` });
  await notebook.card("sales").waitFor();
  const reader = await page.evaluateHandle(() => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...args: Parameters<typeof post>) {
      if (args[0]?.path?.[0] === "preview") void promise.then(() => post.apply(this, args));
      else post.apply(this, args);
    } as typeof post;
    return { resume: resolve };
  });

  await screen.open(notebook, "sales");
  await expect(screen.dialog.getByText("The first 101 rows. Reading the rest…")).toBeVisible();
  await expect(screen.account).toHaveText("40,000 rows loaded; 2 left out");
  for (const row of ["Title 1", "Header 3"]) await expect(screen.row(row)).toBeVisible();
  await expect(screen.result.getByRole("gridcell", { name: "item 1", exact: true })).toBeVisible();

  await screen.type("Name of units", "count");
  await screen.button("Apply").click();
  await reader.evaluate(({ resume }) => resume());
  await expect(screen.dialog).toBeHidden();
  const last = await page.evaluate(() => window.whence.rows("sales", { offset: 39_999 }));
  expect([last.columns[1].name, last.rows]).toEqual(["count", [["item 39999", "39999", "2.50"]]]);
});
