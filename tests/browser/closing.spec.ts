import fs from "node:fs";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { altered, nodeIn } from "../support/bundle.ts";
import { Notebook } from "../support/notebook.ts";
import { makeXlsx } from "../support/xlsx.ts";

const ledger = (month: string, sold: number, spent: number) => ({
  name: `ledger ${month}.xlsx`,
  content: makeXlsx([
    {
      name: "sales",
      rows: [
        ["item", "sold"],
        ["tea", sold],
      ],
    },
    {
      name: "costs",
      rows: [
        ["supplier", "spent"],
        ["Acme", spent],
      ],
    },
  ]),
});

test("a stand-in trusts a received workspace, gives it August's files, runs, exports and closes", async ({ page }) => {
  test.slow();
  const notebook = await Notebook.open(page);
  const { dialog } = notebook;
  await test.step("the author does June and July", async () => {
    await page.evaluate(
      async ([june, july]) => {
        const { whence } = window;
        const [{ source: sales }, { source: costs }] = await whence.addFile(
          new File([Uint8Array.from(june)], "ledger 2026-06.xlsx"),
        );
        await whence.addFile(new File(["id,fee\n1,1\n"], "fees.csv"));
        await whence.rename(sales, "sold");
        await whence.rename(costs, "spent");
        await whence.setTable("rates", { columns: [{ name: "rate", type: "INTEGER" }], rows: [["1"]] });
        await whence.setParameter("month", "2026-07");
        await whence.setCell(
          "profit",
          `SELECT (getvariable('month') || '-01')::DATE AS month,
            (SELECT sum(sold) FROM sold) - (SELECT sum(spent) FROM spent) - (SELECT sum(fee) FROM fees) AS profit`,
        );
        await whence.setReport("memo", "# Profit\n\nWe made {{ profit.profit }}.");
        await whence.run();
        for (const source of ["sold", "spent"])
          await whence.replaceFile(source, new File([Uint8Array.from(july)], "ledger 2026-07.xlsx"));
        await whence.appendFile("fees", new File(["id,fee\n2,2\n"], "fees 2026-07.csv"));
        await whence.run();
      },
      [ledger("2026-06", 600, 60), ledger("2026-07", 700, 70)].map(({ content }) => [...content]),
    );
    const bundle = await altered(new Blob([(await notebook.exportBundle()).content]), (manifest) => {
      const rule = { kind: "accepted-values", column: "fee", values: ["1", "2"] };
      nodeIn(manifest, "fees").checks = [{ id: "small", rule, severity: "warn" }];
      manifest.workspace.identity = "someone-elses";
    });
    await notebook.drop({ name: bundle.name, content: new Uint8Array(await bundle.arrayBuffer()) });
  });

  const closing = page.getByRole("region", { name: "Closing" });
  const part = (name: string) => closing.getByRole("region", { name, exact: true });
  const line = (name: string) => closing.getByRole("listitem", { name, exact: true });
  await expect(part("Received results").getByRole("button")).toHaveText(["Rerun here"]);
  await notebook.button("Rerun here", closing).click();
  await expect(part("Received results")).toContainText("every result is the same as the one received.");
  await expect(closing.getByText("No new file yet")).toHaveCount(2);

  await notebook.dropOn(line("sold and spent"), ledger("2026-08", 800, 80));
  await notebook.button("Replace", dialog).click();
  await expect(line("sold and spent")).toContainText(/ledger 2026-08\.xlsx.*New file/s);
  await expect(line("fees")).toContainText("No new file yet");
  await expect(part("Received results")).toBeHidden();
  const fees = { name: "fees 2026-08.csv", content: "id,fee\n2,2\n3,30\n" };
  await notebook.pick(() => notebook.button("Choose a file for fees").click(), fees);
  await notebook.button("Append", dialog).click();
  await expect(part("Close")).toContainText("fees has a question about its file.");
  await part("Questions")
    .getByRole("button", { name: /^Leave/ })
    .click();
  await notebook.button("Show rows", part("Checks and cautions")).click();
  await expect(part("Checks and cautions").getByRole("gridcell")).toContainText(["30"]);

  const month = closing.getByRole("textbox", { name: "Value of month" });
  await month.fill("Augst");
  await notebook.button("Run", closing).click();
  await expect(part("Run")).toContainText("profit could not be worked out. It cannot use the value “Augst-01”.");
  await notebook.button("Close the period").click();
  await expect(notebook.errors).toContainText("The period cannot be closed yet");
  expect(await closing.innerText()).not.toMatch(/SELECT|getvariable|DATE|INT|SHA|[0-9a-f]{8}/);
  await month.fill("2026-08");
  await notebook.button("Run", closing).click();
  await expect(part("Run")).toContainText("The figures are up to date.");

  await notebook.button("Read memo").click();
  await expect(line("memo")).toContainText("We made 687.");
  await expectAccessible(page, ".closing");
  await notebook.button("Export memo").click();
  const [sent] = await Promise.all([page.waitForEvent("download"), notebook.button("Export", dialog).click()]);
  expect(sent.suggestedFilename()).toBe("August 2026 memo.html");
  expect(fs.readFileSync(await sent.path(), "utf8")).toMatch(/We made <[^>]*>(<[^>]*>)*687</);

  await notebook.button("Close the period").click();
  await expect(dialog).toContainText("1 check did not pass.");
  await notebook.button("Close the period", dialog).click();
  await expect(part("Close")).toContainText("Closed as August 2026 close");
  await page.getByRole("link", { name: "History", exact: true }).click();
  await expect(notebook.button("Unpin August 2026 close").first()).toBeVisible();
});
