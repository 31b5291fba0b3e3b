import fs from "node:fs";
import path from "node:path";
import { strToU8, zipSync } from "fflate";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { compiledProject } from "../support/dbt-shop.ts";
import { Notebook } from "../support/notebook.ts";
import { SHOP } from "../unit/bring-in/shop.ts";

function writeShop(folder: string) {
  const files = {
    ...SHOP,
    "dbt_packages/other/dbt_project.yml": "name: other",
    "dbt_packages/other/macros/text/trimmed.sql": "{% macro trimmed(text) %}trim({{ text }}){% endmacro %}",
    "models/named.sql": SHOP["models/named.sql"].replace("name", "{{ other.trimmed('name') }} as name"),
  };
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

test("a dropped dbt folder shows its lineage, and runs once it has its data", async ({ page }, testInfo) => {
  const notebook = await Notebook.open(page);
  // Only a drag from outside the page has directory entries.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [writeShop(testInfo.outputPath("shop"))], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await expect(notebook.dialog).toContainText("2 sources, 3 cells, 2 checks, 1 parameter and 1 report");
  await expect(notebook.dialog).toContainText("at_least_one");
  await expectAccessible(page);
  await notebook.button("Close", notebook.dialog).click();
  await expect(notebook.graph.getByRole("button", { name: /^customers, source, waiting for a file/ })).toBeVisible();
  await expect(notebook.graph.getByRole("button", { name: /^keyed, cell, failed/ })).toBeVisible();

  await notebook.graph.getByRole("button", { name: /^keyed, cell/ }).click();
  await notebook.choose("keyed", "Show details");
  const keyed = page.getByRole("region", { name: "Details of keyed" });
  await expect(keyed).toContainText("Made from big_orders");
  await expect(keyed).toContainText("No rows yet, since it cannot run.");
  await page.goBack();

  await notebook.graph.getByRole("button", { name: /^customers, source/ }).click();
  await notebook.choose("customers", "Show details");
  const customers = page.getByRole("region", { name: "Details of customers" });
  await expect(customers).toContainText("It should have id and name.");
  await expectAccessible(page);
  const file = { name: "export.csv", content: "id,name\n1,Ada\n2,Bo\n" };
  await notebook.pick(() => notebook.button("Choose a file for customers", customers).click(), file);
  await expect(customers).toContainText("Imported from export.csv");
  await page.goBack();

  await notebook.graph.getByRole("button", { name: /^keyed, cell/ }).click();
  await notebook.setSql("keyed", "SELECT id AS k FROM big_orders");
  await notebook.runStale();
  await notebook.expectRows("named", [["Ada"]]);
});

test("a model whose compiled SQL is in doubt says why, and runs after one click", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const project = compiledProject("from {{ ref('t') }} {{ in_dev() }}", "from T where a > 2", {
    in_dev: "{% if target.name == 'dev' %} where a > 2 {% endif %}",
  });
  await page.evaluate((files) => window.whence.importDbt(files), project);
  await expect(page.getByText("it depends on the target").first()).toBeVisible();
  await page.getByText("Show dbt's SQL").click();
  await expect(page.getByText("from t where a > 2")).toBeVisible();
  await expectAccessible(page);
  await notebook.button("Accept dbt's SQL").click();
  await notebook.runStale();
  await notebook.expectRows("m", [["3"]]);
});

test("a project comes in as a zip or through the menu, and SQL files become cells", async ({ page }, testInfo) => {
  const notebook = await Notebook.open(page);
  await notebook.drop({ name: "month.sql", content: "CREATE TABLE one AS SELECT 1 AS n; SELECT n + 1 FROM one;" });
  await expect(page.getByText("month.sql was split into 2 cells")).toBeVisible();
  await notebook.runStale();
  await notebook.expectRows("month", [["2"]]);

  const zipOf = (files: Record<string, string>) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  await notebook.drop({ name: "shop.zip", content: zipOf({ ...SHOP, "models/schema.yml": "models: [" }) });
  await expect(notebook.errors).toContainText("models/schema.yml");
  await expect(notebook.cards).toHaveCount(2);

  await notebook.drop({ name: "shop.zip", content: zipOf(SHOP) });
  await notebook.button("Close", notebook.dialog).click();
  await expect(notebook.workspaceButton).toHaveAccessibleName("Workspace: shop");

  const chooser = page.waitForEvent("filechooser");
  await notebook.chooseForWorkspace("Other tools…");
  await notebook.button("Open a dbt project…").click();
  await (await chooser).setFiles(writeShop(testInfo.outputPath("shop")));
  await expect(notebook.dialog).toContainText("“shop 2” now has");

  const account = await page.evaluate((files) => window.whence.importDbt(files), SHOP);
  expect(account).toMatchObject({ workspace: "shop 3", waiting: ["customers"] });
});
