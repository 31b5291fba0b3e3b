import fs from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const JULY = "item,amount\ntea,2.50\ncake,4.25\n";
const AUGUST = "item,amount\ntea,3.00\ncake,4.25\npie,9.00\n";
const JULY_SQL = "SELECT sum(amount) AS revenue FROM sales";

const link = (within: Page | Locator, name: string | RegExp) => within.getByRole("link", { name, exact: true });
const entriesOf = (page: Page) => page.getByRole("list", { name: /^Runs of/ }).getByRole("listitem");

async function downloaded(button: Locator) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), content: fs.readFileSync(await download.path()) };
}

/** The first run, pinned as July close, gives 6.75. The second has another file and other SQL, and gives 13.25. */
async function withTwoMonths(page: Page) {
  const notebook = await Notebook.open(page);
  await page.evaluate(
    async ([july, august, sql]) => {
      const { whence } = window;
      await whence.addFile(new File([july], "sales.csv"));
      await whence.setCell("total", sql);
      await whence.setReport("summary", "Revenue was {{ total.revenue }}.");
      await whence.run();
      await whence.replaceFile("sales", new File([august], "august.csv"));
      await whence.setCell("total", `${sql} WHERE item <> 'tea'`);
      await whence.run();
    },
    [JULY, AUGUST, JULY_SQL],
  );
  await link(page, "History").click();
  await entriesOf(page)
    .last()
    .getByRole("button", { name: /^Pin the run/ })
    .click();
  await notebook.giveName("July close");
  await expect(entriesOf(page).last()).toContainText("July close");
  return notebook;
}

test("a pinned run opens as it was, answers from its own rows, and gives its SQL and files back", async ({ page }) => {
  test.slow();
  const notebook = await withTwoMonths(page);
  const latest = entriesOf(page).first();
  await expect(latest).toContainText("sales got august.csv in place of sales.csv; total had its SQL edited.");
  await latest.getByRole("button", { name: /^Record of/ }).click();
  await expect(latest.getByRole("table", { name: "Cells of the run" }).getByRole("cell")).toHaveText([
    "New result",
    "1",
    /s$/,
  ]);
  await latest.getByRole("button", { name: /^Pin the run/ }).click();
  await notebook.giveName("july CLOSE");
  await expect(notebook.errors).toHaveText("Another run is pinned as July close. Choose another name.");
  await notebook.button("Cancel").click();
  await expectAccessible(page);

  await page.evaluate(() => window.whence.rename("sales", "orders"));
  await link(page, /^July close/).click();
  await notebook.untilSaved();
  await page.reload();
  const past = page.getByRole("region", { name: "Past run" });
  const show = (name: string) => link(past.getByRole("navigation"), new RegExp(`^${name}`)).click();
  await expect(past.getByRole("heading", { level: 2 })).toContainText("Past run: July close");

  await show("summary");
  await expect(past.getByRole("region", { name: "Report summary" })).toHaveText("Revenue was 6.75.");
  await past.getByText("6.75").click();
  await page.getByRole("menuitem", { name: "Open total" }).click();
  await expect(past.getByRole("group", { name: "SQL of total then" })).toHaveText(JULY_SQL);
  await past.getByRole("gridcell", { name: "6.75" }).click({ button: "right" });
  await expect(page.getByRole("menuitem", { name: /Add to report|Why did/ })).toHaveCount(0);
  await page.getByRole("menuitem", { name: "Where did this come from?" }).click();
  const trace = page.getByRole("complementary", { name: "Where did this come from?" });
  await expect(trace).toContainText("6.75 is made of 2 rows of sales.csv.");
  // Left open, the same question would be answered from the present rows.
  await link(page, "Notebook").click();
  await expect(trace).toBeHidden();
  await notebook.expectRows("total", [["13.25"]]);
  await page.goBack();
  await expect(past.getByRole("gridcell")).toHaveText("6.75");
  await expectAccessible(page);

  await notebook.button("Restore this SQL").click();
  await notebook.expectStale(1);
  await expect(notebook.button("Restore this SQL")).toBeHidden();
  await notebook.button("Undo", page.getByRole("complementary", { name: "Messages" })).click();
  await notebook.expectStale(0);
  await notebook.button("Restore this SQL").click();

  await show("sales");
  await expect(past).toContainText("Now called orders");
  await expect(past.getByRole("gridcell")).toHaveText(["tea", "2.50", "cake", "4.25"]);
  expect(await downloaded(notebook.button("Download sales.csv"))).toEqual({
    name: "sales.csv",
    content: Buffer.from(JULY),
  });
  await notebook.button("Restore these files").click();
  await link(past, "Back to the present").click();
  await notebook.runStale();
  await notebook.expectRows("total", [["6.75"]]);
  await expect(notebook.editor("total")).toHaveText("SELECT sum(amount) AS revenue FROM orders");

  await notebook.choose("total", "Compare with an earlier run");
  const comparison = page.getByRole("region", { name: "Comparison of total" });
  await expect(comparison).toContainText("13.25");
  await comparison.getByRole("combobox", { name: "After" }).selectOption({ index: 2 });
  await comparison.getByRole("combobox", { name: "Before" }).selectOption({ index: 2 });
  await page.evaluate(() => window.whence.rename("total", "revenue"));
  await expect(page).toHaveURL(/#\/compare\/revenue\?before=[^&]+&after=./);
  await expect(page.getByRole("region", { name: "Comparison of revenue" })).toContainText(/6\.75.*13\.25/s);
});

test("an earlier file leaves only in a backup, and is erased only after a question", async ({ page }) => {
  test.slow();
  const notebook = await withTwoMonths(page);
  const sendsJuly = async (withHistory: boolean) => {
    await notebook.button("Export bundle").click();
    await expect(notebook.dialog).toContainText(
      "1 earlier file that you have replaced or removed (31 bytes): sales.csv.",
    );
    await notebook.dialog.getByRole("radio", { name: withHistory ? "Backup" : "Handover" }).check();
    const { content } = await downloaded(notebook.button("Export"));
    return Object.values(unzipSync(content)).some((bytes) => strFromU8(bytes) === JULY);
  };
  expect([await sendsJuly(true), await sendsJuly(false)]).toEqual([true, false]);

  await page.evaluate(async () => {
    for (let step = 0; step < 50; step++) {
      await window.whence.setParameter("step", step);
      await window.whence.run();
    }
  });
  await expect(entriesOf(page)).toHaveCount(50);
  await notebook.button("Show earlier runs").click();
  await expect(link(page, /^Open the run/)).toHaveCount(21);
  await expect(entriesOf(page).filter({ hasText: "Record only" })).toHaveCount(31);
  await notebook.chooseForWorkspace("Storage…");
  await expect(notebook.dialog).toContainText("21 runs, 1 pinned");
  await notebook.button("Trim history…").click();
  await expect(notebook.errors).toContainText("Keep only the record of 19 runs");
  await notebook.button("Trim for good").click();
  await expect(notebook.dialog).toContainText("2 runs, 1 pinned");
  await notebook.button("Close").click();

  await notebook.button("Rename July close").click();
  await notebook.giveName("July, final");
  await link(page, /^July, final/).click();
  await notebook.button("Unpin July, final").click();
  await expect(notebook.dialog).toContainText("erases its copy of sales.csv");
  await notebook.button("Unpin for good").click();
  const past = page.getByRole("region", { name: "Past run" });
  await expect(past).toContainText("its files are no longer kept");
  await expect(past.getByRole("heading", { level: 2 })).toBeFocused();
  await past.getByText("SQL of total").click();
  await expect(past.getByText(JULY_SQL)).toBeVisible();
  await expectAccessible(page);
});
