import { expectLeavingToAsk, fillDisk } from "../support/browser-storage.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

async function expectReadOnly(notebook: Notebook) {
  await expect(notebook.saveStatus).toHaveText("Read-only");
  await expect(notebook.page.getByText("is open in another tab, and")).toBeVisible();
  await expect(notebook.button("Add cell")).toBeDisabled();
  const sql = await notebook.editor("total").innerText();
  await notebook.editor("total").pressSequentially("--");
  await expect(notebook.editor("total")).toHaveText(sql);
}

test("a second tab is read-only, follows along, and takes over without losing an edit", async ({ page, context }) => {
  const first = await Notebook.withSales(page);
  const second = await Notebook.open(await context.newPage());
  await expectReadOnly(second);

  await first.setSql("total", "SELECT sum(amount) * 2 FROM sales");
  await expect(second.editor("total")).toHaveText("SELECT sum(amount) * 2 FROM sales");
  await second.expectState("total", "Stale");
  await first.runStale();
  await second.expectRows("total", [["13.50"]]);
  await first.untilSaved();

  await test.step("a tab that cannot save keeps the workspace", async () => {
    const freeSpace = await fillDisk(page, "throw");
    await first.setSql("total", "SELECT sum(amount) * 3 FROM sales");
    await expect(first.saveStatus).toHaveText("Not saved");
    await second.button("Take over").click();
    await expect(second.errors).toBeVisible();
    await expect(second.saveStatus).toHaveText("Read-only");
    await expect(first.editor("total")).toHaveText("SELECT sum(amount) * 3 FROM sales");
    await freeSpace();
  });

  // That edit is still only in the first tab's memory.
  await second.button("Take over").click();
  await second.untilSaved();
  await expect(second.errors).toHaveCount(0);
  await expect(second.editor("total")).toHaveText("SELECT sum(amount) * 3 FROM sales");
  await expectReadOnly(first);

  await second.setSql("total", "SELECT sum(amount) * 4 FROM sales");
  await second.runStale();
  await first.expectRows("total", [["27.00"]]);

  await second.setSql("total", "SELECT sum(amount) * 5 FROM sales");
  await first.button("Take over").click();
  await expectReadOnly(second);
  await first.runStale();
  await first.expectRows("total", [["33.75"]]);
  await second.expectRows("total", [["33.75"]]);
});

test("two workspaces in two tabs each survive a reload in their own tab", async ({ page, context }) => {
  const first = await Notebook.withSales(page);
  const second = await Notebook.open(await context.newPage());
  await second.chooseForWorkspace("New workspace…");
  await second.giveName("August");
  await expect(second.workspaceButton).toHaveText("August");
  // The same file as the first workspace has, which then goes from this one.
  await second.drop({ name: "sales.csv", content: "item,amount\ntea,2.50\ncake,4.25\n" });
  await second.card("sales").waitFor();
  await second.untilSaved();
  await second.choose("sales", "Delete…");
  await second.button("Delete source").click();
  await second.addCell("answer", "SELECT 42");
  await second.untilSaved();

  await second.chooseForWorkspace("Storage…");
  await second.button("Clear caches").click();
  await expect(second.dialog.getByRole("status")).toContainText("another tab has them open: My workspace.");

  for (const [notebook, name, cards] of [
    [first, "My workspace", ["sales", "total"]],
    [second, "August", ["answer"]],
  ] as const) {
    await notebook.page.reload();
    await expect(notebook.workspaceButton).toHaveText(name);
    await notebook.expectOrder([...cards]);
    await notebook.untilSaved();
  }
  await first.setSql("total", "SELECT max(amount) FROM sales");
  await first.runStale();
  await first.expectRows("total", [["4.25"]]);
});

test("a read-only tab keeps its scratch query, and says what became of the other tab", async ({ page, context }) => {
  const first = await Notebook.withSales(await context.newPage());
  const second = await Notebook.open(page);
  await second.button("Scratch query").click();
  await second.editor("the scratch query").fill("SELECT 'typed first'");
  await expectLeavingToAsk(page);

  await first.chooseForWorkspace("Delete…");
  await first.button("Delete workspace").click();
  await expect(page.getByText("has been deleted in another tab")).toBeVisible();
  await expect(second.button("Take over")).toBeHidden();
  await first.button("Undo").click();
  await expectReadOnly(second);
  await first.page.close();
  await expect(page.getByText("is no longer open in the other tab")).toBeVisible();

  await second.button("Take over").click();
  await second.untilSaved();
  await page.reload();
  await second.button("Scratch query").click();
  await expect(second.editor("the scratch query")).toHaveText("SELECT 'typed first'");
});
