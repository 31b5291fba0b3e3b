import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("no field is spell checked, and no editor makes the page scroll", async ({ page }) => {
  const notebook = await Notebook.withSales(page);
  const goTo = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
  const expectUnchecked = async () => {
    const fields = page.locator("input, textarea, [contenteditable]");
    const checked = await fields.evaluateAll((all: HTMLElement[]) => all.map(({ spellcheck }) => spellcheck));
    expect(new Set(checked)).toEqual(new Set([false]));
  };
  const overflow = () => page.evaluate(() => document.documentElement.scrollHeight - innerHeight);

  // A field that says nothing about it, as the next one to be written will.
  await page.evaluate(() =>
    Object.assign(document.body.appendChild(document.createElement("textarea")), { hidden: true }),
  );
  await expectUnchecked();
  await goTo("Plan");
  await page.getByRole("textbox").first().waitFor();
  await expectUnchecked();

  await goTo("Reports");
  await notebook.button("New report").click();
  await page.getByRole("textbox", { name: "Text of report" }).pressSequentially("{{ tot");
  await expectUnchecked();
  expect(await overflow()).toBe(0);
  await page.getByRole("option", { name: /total/ }).click();
  await goTo("Plan");
  expect(await overflow()).toBe(0);
});
