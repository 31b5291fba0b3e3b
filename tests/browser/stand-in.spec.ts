import fs from "node:fs";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("a stand-in closes a month from a handover, and the author gets the closed period back", async ({
  page,
  newProfile,
}) => {
  test.slow();
  const author = await Notebook.open(page);
  await page.evaluate(async () => {
    const { whence } = window;
    await whence.addFile(new File(["account,amount\nrent,6\nfees,60\n"], "ledger 2026-06.csv"), { name: "ledger" });
    const columns = ["account", "line"].map((name) => ({ name, type: "VARCHAR" }));
    await whence.setTable("lines", {
      columns,
      rows: [
        ["rent", "Premises"],
        ["fees", "Advice"],
        ["travel", "Travel"],
        ["travel", "Trips"],
      ],
    });
    await whence.setParameter("month", "2026-07");
    await whence.setCell("costs", "SELECT sum(amount) AS total FROM ledger JOIN lines USING (account)");
    await whence.setReport("memo", "Costs in {{ month }} were {{ costs.total }}.");
    await whence.run();
    await whence.replaceFile("ledger", new File(["account,amount\nrent,7\nfees,70\n"], "ledger 2026-07.csv"));
    await whence.run();
  });
  await author.button("Export bundle").click();
  await author.dialog.getByRole("radio", { name: "Handover" }).check();
  const [handover] = await Promise.all([page.waitForEvent("download"), author.button("Export").click()]);

  const standIn = await Notebook.open((await newProfile()).page);
  const closing = standIn.page.getByRole("region", { name: "Closing" });
  await standIn.drop({ name: handover.suggestedFilename(), content: fs.readFileSync(await handover.path()) });
  await standIn.button("Rerun here", closing).click();
  await expect(closing).toContainText("every result is the same");
  const august = { name: "ledger 2026-08.csv", content: "account,amount\nrent,8\nfees,80\ntravel,800\n" };
  await standIn.dropOn(closing.getByRole("listitem", { name: "ledger", exact: true }), august);
  await expect(standIn.dialog.getByRole("radio", { name: /^Replace/ })).toBeChecked();
  await standIn.button("Replace", standIn.dialog).click();
  await expect(closing).toContainText("New file");
  await closing.getByRole("textbox", { name: "Value of month" }).fill("2026-08");
  await standIn.button("Run", closing).click();
  await expect(closing).toContainText("It was");
  await expect(closing.getByRole("region", { name: "Checks and cautions" })).toContainText("Show rows");

  await standIn.button("Open the table lines").click();
  await expect(standIn.card("lines").getByRole("gridcell", { name: "Premises" })).toBeInViewport();
  await standIn.page.evaluate(() => {
    const columns = ["account", "line"].map((name) => ({ name, type: "VARCHAR" }));
    return window.whence.setTable("lines", {
      columns,
      rows: [
        ["rent", "Premises"],
        ["fees", "Advice"],
        ["travel", "Travel"],
      ],
    });
  });
  await standIn.page.getByRole("link", { name: "Closing" }).click();
  await standIn.button("Run", closing).click();
  await expect(closing).toContainText("The figures are up to date.");
  await standIn.button("Close the period").click();
  await standIn.button("Close the period", standIn.dialog).click();
  await expect(closing).toContainText("Closed as August 2026 close");

  await author.setSql("costs", "SELECT -sum(amount) AS total FROM ledger JOIN lines USING (account)");
  await author.drop(await standIn.exportBundle());
  await expect(author.dialog.getByRole("checkbox", { name: /^August 2026 close/ })).toBeChecked();
  await author.dialog.getByRole("checkbox", { name: "month: value" }).uncheck();
  await author.button("Accept 2 changes and 1 pinned run").click();
  await author.expectState("costs", "Stale");
  await author.runStale();
  await author.expectRows("costs", [["-888"]]);
  await page.getByRole("link", { name: "History", exact: true }).click();
  await expect(author.button("Unpin August 2026 close").first()).toBeVisible();

  await page.evaluate(() => window.whence.setReport("memo", "{{ bridge costs.total since 'August 2026 close' }}"));
  await page.getByRole("link", { name: "Reports", exact: true }).click();
  await page.getByRole("link", { name: "memo" }).first().click();
  await expect(page.getByRole("note").filter({ hasText: "SQL that differs from yours" })).toBeVisible();
  await author.button("Run the received SQL").click();
  await expect(page.getByRole("figure", { name: /^Since/ })).toContainText("the query of costs was edited");
  await expect(author.button("Run the received SQL")).toBeHidden();
});
