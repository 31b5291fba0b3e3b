import { axeFaults } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const SALES = { name: "sales.csv", content: "item,amount\ntea,2.50\ncake,4.25\n" };

async function withChain(page) {
  const notebook = await Notebook.open(page);
  await notebook.pick(() => notebook.button("Choose files").click(), SALES);
  await notebook.card("sales").waitFor();
  await notebook.addCell("dear", "FROM sales WHERE amount > 3");
  await notebook.addCell("total", "SELECT sum(amount) AS total FROM dear");
  return notebook;
}

test("a cell runs with its ancestors, fails in place, and can be cancelled", async ({ page }) => {
  const notebook = await withChain(page);
  await notebook.addCell("apart", "SELECT 1");
  await notebook.run("total");
  await notebook.expectRows("total", [["4.25"]]);
  await notebook.expectState("apart", "Stale");

  await notebook.setSql("dear", "FROM sails");
  await notebook.runStale(2);
  await notebook.expectState("dear", "Failed");
  await expect(notebook.card("dear")).toContainText("There is no source or cell called sails.");
  await expect(notebook.editor("dear")).toHaveText("FROM sails");
  await notebook.expectState("total", "Blocked");
  await expect(notebook.card("total")).toContainText("The rows below are out of date");

  await notebook.setSql("dear", "SELECT count(*) AS amount FROM range(1000000000000) t(i) WHERE hash(i) = 1");
  await notebook.runStaleButton.click();
  await expect(page.getByRole("progressbar", { name: "Running dear (1 of 2)" })).toBeVisible();
  await notebook.expectState("total", "Queued");
  await notebook.button("Cancel").click();
  await notebook.expectState("dear", "Stale");
  await notebook.expectRows("total", [["4.25"]]);
  await expect(notebook.errors).toHaveCount(0);
});

test("cards are renamed, reordered and deleted", async ({ page }) => {
  const notebook = await withChain(page);
  const newName = page.getByRole("textbox", { name: "New name" });
  await notebook.rename("dear", "SALES");
  await expect(notebook.errors).toContainText("There is already a source called sales.");
  await expect(newName).toHaveValue("SALES");
  await newName.fill("dropped");
  await page.keyboard.press("Escape");
  await expect(notebook.button("dear", notebook.card("dear"))).toBeFocused();
  await notebook.choose("total", "Rename");
  await expect(newName).toBeFocused();
  await page.keyboard.type("sum");
  await page.keyboard.press("Tab");
  await notebook.expectOrder(["sales", "dear", "sum"]);
  await expect(notebook.errors).toHaveCount(0);

  await notebook.button("Move sales").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await notebook.expectOrder(["dear", "sum", "sales"]);
  await notebook.button("Move sales").dragTo(notebook.card("dear"), { targetPosition: { x: 200, y: 8 } });
  await notebook.expectOrder(["sales", "dear", "sum"]);
  await notebook.choose("sales", "Add cell below");
  await expect(notebook.editor("01_step")).toBeFocused();

  await notebook.choose("sales", "Delete…");
  await expect(notebook.dialog.getByRole("listitem")).toHaveText(["dear"]);
  await expect(notebook.dialog).toContainText("1 cell further down");
  await page.keyboard.press("Escape");
  await expect(notebook.button("More for sales")).toBeFocused();
  await notebook.choose("sum", "Delete…");
  await expect(notebook.dialog).toContainText("Nothing reads it.");
  await notebook.button("Delete cell").click();
  await notebook.expectOrder(["sales", "01_step", "dear"]);
  await expect(notebook.button("dear", notebook.card("dear"))).toBeFocused();
});

test("a bad file is named, and a file dropped on an editor is not pasted into it", async ({ page }) => {
  const notebook = await withChain(page);
  await notebook.dropOn(
    notebook.editor("dear"),
    { name: "blank.csv", content: "" },
    { name: "more.csv", content: "region,target\nNorth,5\n" },
  );
  await notebook.expectOrder(["sales", "dear", "total", "more"]);
  await expect(notebook.editor("dear")).toHaveText("FROM sales WHERE amount > 3");
  await expect(notebook.errors).toContainText(/blank\.csv.*empty/);
  await notebook.button("Dismiss").click();
  await expect(notebook.errors).toHaveCount(0);
});

test("a cell far from the screen has no editor, yet keeps its undo and follows a script", async ({ page }) => {
  const notebook = await Notebook.open(page);
  await notebook.addCell("first", "SELECT 1");
  await notebook.setSql("first", "SELECT 2");
  await page.evaluate(async () => {
    for (let i = 0; i < 40; i++) await window.whence.setCell(`filler_${i}`, `SELECT ${i}`);
  });
  await notebook.setSql("filler_39", "SELECT 'last'");
  await expect(notebook.editor("first")).toHaveCount(0);
  await page.evaluate(() => window.whence.setCell("first", "SELECT 3"));

  await notebook.card("first").scrollIntoViewIfNeeded();
  await expect(notebook.editor("first")).toHaveText("SELECT 3");
  await notebook.editor("first").press("ControlOrMeta+z");
  await notebook.run("first");
  await notebook.expectRows("first", [["2"]]);
  await notebook.editor("first").press("ControlOrMeta+z");
  await expect(notebook.editor("first")).toHaveText("SELECT 1");
});

test("the theme and the split are remembered, and axe finds no fault in either theme", async ({ page }) => {
  const notebook = await withChain(page);
  await notebook.runStale();
  await notebook.addCell("broken", "FROM nowhere");
  await notebook.runStale(1);
  await notebook.setSql("dear", "FROM sales");
  for (const theme of ["Light", "Dark"]) {
    await notebook.button("Theme").click();
    await page.getByRole("menuitemradio", { name: theme }).click();
    await expect(page.getByRole("menu")).toBeHidden();
    expect(await axeFaults(page)).toEqual([]);
  }
  const split = page.getByRole("separator", { name: "Width of the notebook" });
  await split.press("End");
  await page.reload();
  await expect(split).toHaveAttribute("aria-valuenow", "80");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a narrow window cuts no short name, far cards catch up, and a new cell stays in view", async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  const notebook = await Notebook.open(page);
  await page.evaluate(async () => {
    await window.whence.addFile(new File(["item,amount\ntea,2.50\n"], "customer_orders.csv"));
    await window.whence.setCell("c0", "FROM range(20)");
    await Promise.all(Array.from({ length: 20 }, (_, n) => window.whence.setCell(`c${n + 1}`, "FROM c0")));
    await window.whence.run();
  });
  const name = notebook.card("customer_orders").getByRole("heading").getByRole("button");
  await expect(notebook.button("Replace file of customer_orders")).toBeVisible();
  expect(await name.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);

  await expect(notebook.card("c20")).toContainText("Fresh");
  await notebook.setSql("c0", "FROM range(30)");
  await expect(notebook.card("c20")).toContainText("Stale");

  await notebook.button("Add cell").click();
  await expect(notebook.card("c20").getByRole("gridcell").first()).toBeAttached();
  await expect(notebook.card("c19").getByRole("gridcell").first()).toBeAttached();
  await expect(page.locator(".cm-content:focus")).toBeInViewport();

  await page.setViewportSize({ width: 390, height: 800 });
  await expect(notebook.button("More for the notebook")).toBeInViewport({ ratio: 1 });
  expect((await notebook.card("c20").boundingBox())!.width).toBeGreaterThan(340);
});
