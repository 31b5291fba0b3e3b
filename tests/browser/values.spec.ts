import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("day serials become dates in one click, and spaces can be kept", async ({ page }) => {
  const notebook = await Notebook.open(page);
  await notebook.drop({ name: "paid.csv", content: 'date,payee\n46204,"Rent  "\n46235,Wages\n' });
  const card = notebook.card("paid");
  await card.getByRole("button", { name: "Read as dates" }).click();
  await expect(card).toContainText("2026-08-01");
  await card.getByRole("button", { name: "Show", exact: true }).click();
  await page.getByLabel("Spaces around text").selectOption({ label: "Keep" });
  await page.getByRole("button", { name: "Apply" }).click();
  await notebook.addCell("padded", "SELECT max(length(payee)) FROM paid");
  await notebook.run("padded");
  await notebook.expectRows("padded", [["6"]]);
});
