import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("deleting, renaming, reordering and replacing a file are undone and redone", async ({ page }) => {
  const notebook = await Notebook.withSales(page);
  const topBar = page.getByRole("banner");
  const undo = topBar.getByRole("button", { name: /^Undo / });
  const redo = topBar.getByRole("button", { name: /^Redo / });
  const offer = notebook.button("Undo", page.getByRole("complementary", { name: "Messages" }));
  const press = async (keys: string) => {
    await topBar.getByRole("heading").click();
    await page.keyboard.press(`ControlOrMeta+${keys}`);
  };

  await test.step("a delete, after it was saved", async () => {
    await notebook.choose("sales", "Delete…");
    await expect(notebook.dialog).not.toContainText("cannot be undone");
    await notebook.button("Delete source").click();
    await expect(undo).toHaveAccessibleName("Undo deleting sales");
    await notebook.untilSaved();
    await offer.click();
    await notebook.expectOrder(["sales", "total"]);
    await notebook.expectState("total", "Fresh");
    await expect(redo).toHaveAccessibleName("Redo deleting sales");
    await redo.click();
    await notebook.expectOrder(["total"]);
    await undo.click();

    await notebook.choose("total", "Delete…");
    await notebook.button("Delete cell").click();
    await notebook.untilSaved();
    await expect(offer).toBeVisible();
    await notebook.rename("sales", "later");
    // The button would now undo the rename, so it goes at once.
    await expect(undo).toHaveAccessibleName(/renaming/);
    expect(await offer.count()).toBe(0);
    await press("z");
    await press("z");
    await notebook.expectRows("total", [["6.75"]]);
  });

  await test.step("a rename, with the SQL that reads the name", async () => {
    await notebook.rename("sales", "takings");
    await expect(notebook.editor("total")).toHaveText("SELECT sum(amount) FROM takings");
    await press("z");
    await expect(notebook.editor("total")).toHaveText("SELECT sum(amount) FROM sales");
    await press("Shift+z");
    await notebook.expectOrder(["takings", "total"]);
    await expect(notebook.editor("total")).toHaveText("SELECT sum(amount) FROM takings");
  });

  await test.step("a move, which keeps what was typed since", async () => {
    await notebook.choose("total", "Move up");
    await notebook.editor("total").press("ControlOrMeta+End");
    await page.keyboard.insertText(" -- slip");
    await page.keyboard.press("ControlOrMeta+z");
    await expect(notebook.editor("total")).not.toContainText("slip");
    await notebook.expectOrder(["total", "takings"]);
    await page.keyboard.insertText(" -- kept");
    await press("z");
    await notebook.expectOrder(["takings", "total"]);
    await press("y");
    await notebook.expectOrder(["total", "takings"]);
    await expect(notebook.editor("total")).toContainText("-- kept");
  });

  await test.step("a replaced file, which is back in storage too", async () => {
    await notebook.giveNewFile("takings", { name: "august.csv", content: "item,amount\njam,3.10\n" });
    await notebook.expectStale(1);
    await notebook.runStale();
    await notebook.untilSaved();
    await undo.click();
    await expect(notebook.card("takings")).toContainText("sales.csv");
    await redo.click();
    await notebook.expectRows("takings", [["jam", "3.10"]]);
    await undo.click();
    await notebook.untilSaved();

    await page.reload();
    await notebook.setSql("total", "SELECT sum(amount) * 2 FROM takings");
    await notebook.runStale();
    await notebook.expectRows("total", [["13.50"]]);
    await expect(notebook.errors).toHaveCount(0);
  });
});

test("an undo says what it removed, and messages go with their cause and their workspace", async ({ page }) => {
  const notebook = await Notebook.withSales(page);
  const messages = page.getByRole("complementary", { name: "Messages" });

  await test.step("a new cell comes back after its name was taken", async () => {
    await notebook.button("Add cell").click();
    await expect(notebook.editor("01_step")).toBeFocused();
    await page.keyboard.insertText("SELECT count(*) FROM sales");
    await notebook.runStale();
    await page.keyboard.press("ControlOrMeta+z");
    await expect(messages).toContainText("Undo removed 01_step.");
    await notebook.button("Add cell").click();
    await expect(notebook.button("Nothing to redo")).toBeVisible();
    await notebook.button("Bring back", messages).click();
    await expect(messages).toContainText("01_step is back as 01_step_2.");
    await expect(notebook.editor("01_step_2")).toHaveText("SELECT count(*) FROM sales");
    await notebook.expectState("01_step_2", "Fresh");
  });

  await test.step("a refused name is forgotten with its field", async () => {
    await notebook.rename("total", "sales");
    await expect(notebook.errors).toContainText("There is already a source called sales");
    await page.keyboard.press("Escape");
    await expect(notebook.errors).toHaveCount(0);
  });

  await test.step("a bad file's error outlasts the good file beside it, but not the next change", async () => {
    await notebook.drop({ name: "bad.csv", content: "" }, { name: "good.csv", content: "n\n1\n" });
    await notebook.card("good").waitFor();
    await expect(notebook.errors).toContainText("bad.csv");
    await notebook.button("Add cell").click();
    await expect(notebook.errors).toHaveCount(0);
  });

  await test.step("another workspace starts with none", async () => {
    await page.getByRole("button", { name: /^Undo adding/ }).click();
    await notebook.drop({ name: "bad.csv", content: "" });
    await expect(messages.getByRole("button", { name: "Dismiss" })).toHaveCount(2);
    await notebook.chooseForWorkspace("New workspace");
    await notebook.giveName("Other");
    await expect(notebook.workspaceButton).toHaveText("Other");
    await expect(messages.getByRole("button")).toHaveCount(0);
  });
});
