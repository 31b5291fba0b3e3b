import fs from "node:fs";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const LEDGER = `posted,account,amount
2026-01-05,0400,1200.00
2026-01-20,0500,-300.00
2026-02-03,0400,850.50
2026-02-11,0500,-300.00
2026-02-25,0610,-42.10
`;

test("a close with no SQL typed: a look-up, an unmapped account, an adjustment, a pivot and a trace", async ({
  page,
}) => {
  test.slow();
  const notebook = await Notebook.open(page);
  const { keyboard } = page;
  const { dialog } = notebook;
  const preview = dialog.getByRole("region", { name: "Preview" });

  async function startStep(from: string, step: string) {
    await notebook.card(from).scrollIntoViewIfNeeded();
    await notebook.button(`Next step from ${from}`).click();
    await page.getByRole("menuitem", { name: step }).click();
  }

  async function addAs(name: string) {
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await expect(notebook.button("Add cell", dialog)).toBeEnabled();
    await keyboard.press("Enter");
    await notebook.expectState(name, "Fresh");
    await expect(notebook.card(name)).toHaveAttribute("aria-current", "true");
  }

  await notebook.drop({ name: "ledger.csv", content: LEDGER });
  await notebook.card("ledger").waitFor();
  await notebook.drop({ name: "mapping.csv", content: "account,line\n0400,Sales\n0500,Rent\n" });
  await notebook.choose("mapping", "Make editable");
  await notebook.card("mapping").getByLabel("Your name").fill("Controller");
  await keyboard.press("Enter");

  await test.step("an adjustment is typed in, and stacked under the ledger", async () => {
    await notebook.button("Typed table").click();
    await dialog.getByLabel("Name", { exact: true }).fill("adjustments");
    await notebook.button("Another column", dialog).click();
    for (const [i, name] of ["account", "amount", "posted"].entries()) {
      await dialog.getByLabel(`Name of column ${i + 1}`).fill(name);
    }
    await dialog.getByLabel("Type of column 2").selectOption("2 decimals");
    await dialog.getByLabel("Type of column 3").selectOption("DATE");
    await notebook.button("Create").click();
    await notebook.card("adjustments").getByLabel("Reason").fill("Rent review, not yet invoiced");
    await keyboard.press("Enter");
    for (const value of ["0500", "-25.25"]) {
      await keyboard.type(value);
      await keyboard.press("Tab");
    }
    await keyboard.type("2026-02-28\n");

    await startStep("ledger", "Stack tables");
    await dialog.getByRole("checkbox", { name: "adjustments" }).check();
    await expect(preview).toContainText("6 rows");
    await addAs("entries");
  });

  await test.step("the look-up proposes its key, and names the account that it cannot find", async () => {
    await startStep("entries", "Look up columns");
    await dialog.getByLabel("Look in").selectOption("mapping");
    await expect(dialog.getByLabel("Key 1 in entries")).toHaveValue("account");
    await expect(preview).toContainText("1 row finds no match in mapping: 0610.");
    await expectAccessible(page, "[role=dialog]");
    await dialog.getByLabel("Name", { exact: true }).fill("ledger");
    await keyboard.press("Enter");
    await expect(dialog.getByRole("alert")).toContainText("There is already a source called ledger");
    await addAs("mapped");
    await notebook.expectOrder(["ledger", "entries", "mapped", "mapping", "adjustments"]);
  });

  await test.step("the account is added to the mapping", async () => {
    await notebook.card("ledger").scrollIntoViewIfNeeded();
    await notebook.button("Menu of column account", notebook.card("ledger")).click();
    await notebook.button("Exists in…").click();
    await dialog.getByRole("combobox", { name: /^Other table/ }).selectOption("mapping");
    await notebook.button("Add check", dialog).click();
    await notebook.button("Add the missing ones", notebook.card("ledger")).click();
    await expect(notebook.card("mapping").getByRole("grid")).toBeFocused();
    await keyboard.type("Fees\n");
  });

  await test.step("the pivot, started from the palette, waits for its input to be run", async () => {
    await notebook.graph.getByRole("button", { name: /^mapped, cell/ }).click();
    await keyboard.press("ControlOrMeta+k");
    await dialog.getByRole("combobox").fill("pivot");
    await keyboard.press("Enter");
    await expect(preview).toContainText("mapped is not fresh");
    await notebook.button("Run it", dialog).click();
    await dialog.getByLabel("Rows 1").selectOption("line");
    await dialog.getByLabel("Columns", { exact: true }).selectOption("posted");
    await addAs("result");
    await notebook.expectRows("result", [
      ["Fees", "NULL", "-42.10"],
      ["Rent", "-300.00", "-325.25"],
      ["Sales", "1,200.00", "850.50"],
    ]);
  });

  await test.step("the result of a cell at the window's edge comes into view", async () => {
    await notebook.button("Write a SQL cell").click();
    const editor = page.getByRole("article").last().getByRole("textbox");
    await expect(editor).toBeFocused();
    await keyboard.insertText("FROM entries");
    // The editor scrolls in the next frame, which during the run would count as the person moving on.
    await expect(editor).toBeInViewport();
    await keyboard.press("ControlOrMeta+Enter");
    await expect(page.getByRole("article").last().getByRole("gridcell", { name: "-25.25" })).toBeInViewport();
    await notebook.card("result").scrollIntoViewIfNeeded();
  });

  await test.step("a filtered view is saved as it is", async () => {
    await notebook.card("result").getByLabel("Find in result").fill("rent");
    await expect(notebook.card("result")).toContainText("1 of 3 rows");
    await notebook.button("Save result").click();
    const saving = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "Save this view as csv" }).click();
    const lines = fs
      .readFileSync(await (await saving).path(), "utf8")
      .trim()
      .split(/\r?\n/);
    expect(lines).toEqual(["line,2026-01,2026-02", "Rent,-300.00,-325.25"]);
  });

  await test.step("February's rent is set against January's", async () => {
    await notebook.card("result").getByRole("gridcell", { name: "-325.25" }).click({ button: "right" });
    await page.getByRole("menuitem", { name: "Why does this differ from…" }).click();
    const panel = page.getByRole("complementary", { name: "Why do these differ?" });
    await expect(panel).toContainText("fell by 25.25 from 2026-01 to 2026-02");
    await notebook.button("Close", panel).click();
  });

  await test.step("February's rent is traced to the adjustment", async () => {
    await notebook.card("result").getByRole("gridcell", { name: "-325.25" }).click();
    await notebook.button("Where did this come from?", notebook.card("result")).click();
    const panel = page.getByRole("complementary", { name: "Where did this come from?" });
    const adjustments = panel.getByRole("listitem", { name: /^adjustments/ });
    await expect(panel).toContainText("-325.25 is made of 1 row of ledger.csv and 1 typed row of adjustments.");
    await adjustments.scrollIntoViewIfNeeded();
    await expect(adjustments).toContainText("-25.25");
    await expect(adjustments).toContainText("Controller");
    await expect(adjustments).toContainText("Rent review, not yet invoiced");
  });
});
