import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const orders = (ids: number[], amountOf: (id: number) => string): string =>
  `status,order_id,amount\n${ids.map((id) => `paid,A${id},${amountOf(id)}\n`).join("")}`;
const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i + 1);

test("a restated file and an edited cell are compared with the run before", async ({ page }) => {
  test.slow();
  const notebook = await Notebook.open(page);
  await notebook.drop({ name: "orders.csv", content: orders(upTo(30), () => "1200.50") });
  await notebook.card("orders").waitFor();
  await page.evaluate(() =>
    window.whence.setCell("revenue", "SELECT status, sum(amount) AS total\nFROM orders\nGROUP BY ALL"),
  );
  const { id: before } = await page.evaluate(() => window.whence.run());
  const restated = orders([...upTo(30).slice(1), 99], (id) => (id <= 23 ? "1100.25" : "1200.50"));
  await notebook.giveNewFile("orders", { name: "restated.csv", content: restated });
  await expect(notebook.card("orders")).toContainText("restated.csv");

  const panel = (name: string) => page.getByRole("region", { name, exact: true });
  const compare = (name: string) => page.goto(`./#/compare/${name}?before=${before}`);
  await compare("orders");
  await expect(panel("Files")).toContainText(/Removed\s+orders.csv.*Added\s+restated.csv/s);
  await expect(panel("Rows")).toContainText(/1 removed\s*22 edited\s*1 added\s*7 unchanged/);
  await expect(panel("Rows")).toContainText("matched by order_id, which was detected");
  const firstEdit = panel("Edited").getByRole("row").nth(1);
  await expect(firstEdit.getByRole("cell")).toHaveText(["3", "2", "A2", "1,200.50 → 1,100.25", "paid"]);
  await expect(panel("Added").getByRole("row").nth(1).getByRole("cell")).toHaveText(["31", "paid", "A99", "1,200.50"]);
  await expectAccessible(page, "main");
  await notebook.button("Next rows").click();
  await expect(panel("Edited")).toContainText("21 to 22 of 22 rows");
  await expect(firstEdit).toContainText("A22");

  await notebook.button("Change key").click();
  await page.getByRole("menuitemcheckbox", { name: "status" }).click();
  await page.getByRole("menuitemcheckbox", { name: "order_id" }).click();
  await expect(panel("Rows")).toContainText("Different rows have the same status");
  await page.getByRole("menuitem", { name: "No key: whole rows" }).click();
  await expect(panel("Rows")).toContainText(/23 removed\s*0 edited\s*23 added.*Whole rows are compared/s);
  await notebook.button("Change key").click();
  await page.getByRole("menuitemcheckbox", { name: "order_id" }).click();
  await page.keyboard.press("Escape");
  await notebook.button("Make it the grain").click();
  await expect(panel("Rows")).toContainText(/22 edited.*matched by order_id, the declared grain/s);

  await page.evaluate(() =>
    window.whence.setCell(
      "revenue",
      "SELECT status, sum(amount) AS total, count(*) AS orders\nFROM orders\nGROUP BY ALL",
    ),
  );
  await compare("revenue");
  await expect(page.getByText("revenue is not fresh")).toBeVisible();
  await expect(panel("SQL").getByRole("mark")).toHaveText([", count(*) AS orders"]);
  await notebook.runStaleButton.click();
  await expect(panel("Columns")).toContainText(/Added\s+orders/);
  await expect(panel("Edited")).toContainText("36,015.00 → 33,809.50");
  await expectAccessible(page, "main");
});

test("a parameter and a report are compared with the last run in which they differed", async ({ page }) => {
  await Notebook.open(page);
  await page.evaluate(async () => {
    const { whence } = window;
    await whence.setParameter("month", "July");
    await whence.setReport("summary", "A draft for {{ month }}");
    await whence.setCell("shown", "SELECT getvariable('month') AS month");
    await whence.run();
    await whence.setParameter("month", "August");
    await whence.setReport("summary", "The final figures for {{ month }}");
    await whence.run();
  });
  await page.goto("./#/compare/month");
  await expect(page.getByRole("region", { name: "Value", exact: true })).toContainText(/Changed.*July.*August/s);
  await page.goto("./#/compare/summary");
  await expect(page.getByRole("region", { name: "Text", exact: true })).toContainText(/Changed.*draft.*final/s);
});
