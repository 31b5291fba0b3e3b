import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const QUESTION = "Where did this come from?";
const JULY = "region,amount\nNorth,1200.50\nSouth,-300.25\nNorth,99.50\nWest,40.00\n";
const AUGUST = "region,amount\nEast,7.00\nNorth,2000.75\nSouth,10.00\nWest,40.00\n";

const previewOf = (page: Page) => page.getByRole("region", { name: "Preview", exact: true });
const editorOf = (page: Page, name = "report") => page.getByRole("textbox", { name: `Text of ${name}`, exact: true });
const figureOf = (page: Page, name: string) => previewOf(page).getByRole("button", { name, exact: true });
const goTo = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
const expectText = (page: Page, lines: string[], name?: string) =>
  expect(editorOf(page, name).locator(".cm-line")).toHaveText(lines);

async function withRegions(page: Page) {
  const notebook = await Notebook.open(page);
  await notebook.drop({ name: "sales.csv", content: JULY });
  await notebook.card("sales").waitFor();
  await notebook.addCell("regions", "SELECT region, sum(amount) AS revenue FROM sales GROUP BY 1 ORDER BY 1");
  await notebook.runStale();
  return notebook;
}

async function startReport(notebook: Notebook) {
  await goTo(notebook.page, "Reports");
  await expect(notebook.page.getByRole("heading", { name: "No reports yet" })).toBeVisible();
  await notebook.button("New report").click();
  await editorOf(notebook.page).click();
}

test("a report is written by pointing, traced, and follows a new file", async ({ page }) => {
  test.slow();
  const notebook = await withRegions(page);
  const { dialog } = notebook;
  const [preview, sample] = [previewOf(page), dialog.getByRole("region", { name: "Sample" })];
  await notebook.addCell("unrelated", "SELECT count(*) FROM sales");
  await startReport(notebook);
  await page.keyboard.insertText("# Sales\n\nThe South made ");

  await notebook.button("Insert value").click();
  await notebook.button("Insert", dialog).click();
  await expect(dialog.getByRole("alert")).toHaveText("Choose a value in the table first.");
  await dialog.getByRole("gridcell", { name: "-300.25" }).click();
  await dialog.getByRole("combobox", { name: "Format" }).selectOption("Currency");
  await dialog.getByRole("combobox", { name: "Currency" }).selectOption("EUR");
  await dialog.getByRole("checkbox", { name: "Negatives in parentheses" }).check();
  await expect(sample).toHaveText("(€300.25)");
  await expectAccessible(page, ".dialog");
  await notebook.button("Insert", dialog).click();
  await expect(editorOf(page)).toBeFocused();
  await page.keyboard.type(" in all.");

  await notebook.button("Insert table").click();
  await dialog.getByRole("textbox", { name: "Heading of revenue" }).fill("Net revenue");
  await dialog.getByRole("combobox", { name: "Format" }).selectOption("Currency");
  await notebook.button("Move revenue earlier").click();
  await expect(sample.getByRole("columnheader")).toHaveText(["Net revenue", "region"]);
  await expectAccessible(page, ".dialog");
  await notebook.button("Insert", dialog).click();
  await notebook.button("Insert chart").click();
  await expect(sample.locator("svg [data-row]")).toHaveCount(3);
  await notebook.button("Insert", dialog).click();

  await expect(preview.getByRole("paragraph").first()).toHaveText("The South made (€300.25) in all.");
  await expect(preview.getByRole("cell")).toHaveText(["€1,300.00", "North", "-€300.25", "South", "€40.00", "West"]);
  await expect(preview.locator("svg [data-row]")).toHaveCount(3);
  await expectAccessible(page);

  // Typing leaves the blocks around it as they are.
  const chart = await preview.locator("svg.chart").elementHandle();
  await editorOf(page).press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type(" by region");
  await expect(preview.getByRole("heading")).toHaveText("Sales by region");
  expect(await chart!.evaluate((svg) => svg.isConnected)).toBe(true);

  const trace = page.getByRole("complementary", { name: QUESTION });
  await figureOf(page, "€1,300.00").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem", { name: QUESTION })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(trace).toContainText("-300.25 is made of 1 row of sales.csv.");
  await page.keyboard.press("Escape");
  await expect(figureOf(page, "-€300.25")).toBeFocused();
  await preview.locator("svg [data-row]").first().click();
  await page.getByRole("menuitem", { name: QUESTION }).click();
  await expect(trace).toContainText("is made of 2 rows of sales.csv.");
  await page.keyboard.press("Escape");

  await figureOf(page, "(€300.25)").click();
  await page.getByRole("menuitem", { name: "Edit value…" }).click();
  await dialog.getByRole("combobox", { name: "Decimals" }).selectOption("1");
  await notebook.button("Apply").click();
  await expect(figureOf(page, "(€300.3)")).toBeVisible();

  await goTo(page, "Notebook");
  await notebook.giveNewFile("sales", { name: "sales.csv", content: AUGUST });
  await notebook.expectStale(2);
  await notebook.card("report").scrollIntoViewIfNeeded();
  await expect(notebook.card("report")).toContainText("The South made (€300.3)stale in all.");
  await notebook.card("report").getByRole("link", { name: "Open report" }).click();
  await notebook.button("Run 1 cell").click();
  await expect(preview.getByRole("paragraph").first()).toHaveText("The South made €10.0 in all.");
  await expect(preview.locator("svg [data-row]")).toHaveCount(4);
  await notebook.expectStale(1);
});

test("names complete, faults show in place, and edits from elsewhere reach the editor", async ({ page }) => {
  test.slow();
  const notebook = await withRegions(page);
  const { dialog } = notebook;
  await startReport(notebook);
  await page.keyboard.type("West: {{ reg");
  await page.getByRole("option", { name: /^regions/ }).click();
  await page.getByRole("option", { name: /^revenue/ }).click();
  await expect(previewOf(page).getByRole("note")).toContainText("regions has 3 rows, and a value needs one.");
  await expect(editorOf(page).locator(".cm-lintRange-error")).toHaveText("{{ regions.revenue}}");
  await page.keyboard.type(" where region = 'West' }}");
  await expect(figureOf(page, "40.00")).toBeVisible();
  await expect(editorOf(page).locator(".cm-lintRange-error")).toHaveCount(0);

  await goTo(page, "Notebook");
  await notebook.rename("regions", "areas");
  await notebook.card("areas").getByRole("gridcell", { name: "1,300.00" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Add to report" }).click();
  await expect(dialog.getByRole("region", { name: "Sample" })).toHaveText("1,300.00");
  await expect(dialog.getByRole("gridcell", { selected: true })).toHaveText("1,300.00");
  // Passing through the grid by keyboard keeps the choice.
  await dialog.getByRole("combobox", { name: "From" }).press("Tab");
  await expect(dialog.getByRole("grid")).toBeFocused();
  await notebook.button("Add", dialog).click();
  await page.getByRole("link", { name: "Open report" }).last().click();
  const [west, north] = ["West", "North"].map((region) => `{{ areas.revenue where region = '${region}' }}`);
  await expectText(page, [`West: ${west}`, "", north, ""]);

  // The changes from elsewhere are one step of undo, and the typing before them is still there to take back.
  await editorOf(page).press("ControlOrMeta+z");
  await expectText(page, [`West: ${west.replace("areas", "regions")}`]);
  await editorOf(page).press("ControlOrMeta+z");
  await expect(editorOf(page)).not.toContainText("'West' }}");
  await editorOf(page).press("ControlOrMeta+y");
  await editorOf(page).press("ControlOrMeta+y");
  await notebook.untilSaved();
  await page.reload();
  await expectText(page, [`West: ${west}`, "", north, ""]);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await figureOf(other, "1,300.00").click();
  await expect(other.getByRole("menuitem")).toHaveText([
    QUESTION,
    "Break down",
    "Why does this differ from…",
    "Why did this change?",
    "Open areas",
  ]);
  await other.keyboard.press("Escape");
  await other.getByRole("radio", { name: "Write" }).check();
  await expect(editorOf(other)).toHaveAttribute("aria-readonly", "true");
  await expect(other.getByRole("button", { name: "Insert value" })).toBeHidden();
});

test("a figure whose table changes under its open menu is not traced", async ({ page }) => {
  const notebook = await withRegions(page);
  await startReport(notebook);
  await page.keyboard.insertText("{{ regions.revenue where region = 'North' }}");
  await figureOf(page, "1,300.00").click();
  await page.evaluate(async () => {
    await window.whence.setCell("regions", "SELECT region, max(amount) AS revenue FROM sales GROUP BY 1 ORDER BY 2");
    await window.whence.run();
  });
  await page.getByRole("menuitem", { name: QUESTION }).click();
  await expect(notebook.errors).toHaveText("regions has changed since this value was shown. Choose the value again.");

  await figureOf(page, "1,200.50").click();
  await page.getByRole("menuitem", { name: QUESTION }).click();
  await expect(page.getByRole("complementary", { name: QUESTION })).toContainText("1,200.50 is made of");
});

test("a table starts a new report, and a value is tied to a parameter", async ({ page }) => {
  test.slow();
  const notebook = await withRegions(page);
  const { dialog } = notebook;
  await page.evaluate(() => window.whence.setParameter("area", "West"));
  await notebook.choose("regions", "Add table to report…");
  await dialog.getByRole("textbox", { name: "Name of the new report" }).fill("sales");
  await dialog.getByRole("checkbox", { name: "revenue" }).uncheck();
  await notebook.button("Add", dialog).click();
  await expect(dialog.getByRole("alert")).toContainText("sales");
  await dialog.getByRole("textbox", { name: "Name of the new report" }).fill("July");
  await notebook.button("Add", dialog).click();
  await page.getByRole("link", { name: "Open July" }).click();
  await expect(previewOf(page).getByRole("cell")).toHaveText(["North", "South", "West"]);

  await editorOf(page, "July").press("Enter");
  await notebook.button("Insert parameter").click();
  await notebook.button("Insert", dialog).click();
  await expect(editorOf(page, "July")).toBeFocused();
  await page.keyboard.type(": ");
  await notebook.button("Insert value").click();
  await dialog.getByRole("combobox", { name: "From" }).press("Tab");
  await page.keyboard.press("ArrowRight");
  await notebook.button("Insert", dialog).click();
  await expect(previewOf(page).getByRole("paragraph")).toHaveText("West: 1,300.00");
  await notebook.button("Edit…").click();
  await dialog.getByRole("combobox", { name: "Test" }).selectOption("is the parameter");
  await notebook.button("Apply").click();
  await expect(previewOf(page).getByRole("paragraph")).toHaveText("West: 40.00");

  await page.evaluate(() => window.whence.setParameter("area", "South"));
  await expect(previewOf(page).getByRole("paragraph")).toHaveText("South: -300.25");
});

test("a paste that would make a report too long is refused, and its text stays", async ({ page }) => {
  await startReport(await Notebook.open(page));
  await page.keyboard.type("Kept");
  await editorOf(page).evaluate((editor) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "line\n".repeat(200_000));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  const refusal = page.getByText("A report holds 1,000,000 characters, and this change would give it 1,000,004");
  await expect(refusal).toBeVisible();
  await page.keyboard.type(".");
  await expectText(page, ["Kept."]);
  await expect(refusal).toBeHidden();
});
