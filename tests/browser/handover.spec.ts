import fs from "node:fs";
import { unzipSync } from "fflate";
import { expectAccessible } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("a workspace moves to other tools, and each export says what it lacks", async ({ page }) => {
  const notebook = await Notebook.open(page);
  const part = (name: string) => notebook.dialog.getByRole("region", { name });
  async function save(name: string) {
    const [download] = await Promise.all([page.waitForEvent("download"), notebook.button(`Save ${name}`).click()]);
    await expect(part(name).getByRole("status")).toContainText(`Saved ${download.suggestedFilename()}`);
    return fs.readFileSync(await download.path());
  }

  await notebook.chooseForWorkspace("Other tools");
  await notebook.button("Save OpenLineage events").click();
  await expect(part("OpenLineage events").getByRole("alert")).toContainText("no runs to export yet");
  await notebook.button("Close").click();

  await page.evaluate(async () => {
    const { whence } = window;
    await whence.addFile(new File(["item,amount\ntea,2.50\ncake,4.25\n"], "sales.csv"));
    await whence.setCell("total", "SELECT sum(amount) AS total FROM sales");
    await whence.setReport("summary", "We took {{ total.total }}.");
    await whence.run();
  });
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("openlineage");
  await page.keyboard.press("Enter");

  const lines = (await save("OpenLineage events")).toString().trimEnd().split("\n");
  expect(lines).toHaveLength(6);
  expect(lines.map((line) => JSON.parse(line))).toEqual(await page.evaluate(() => window.whence.exportOpenLineage()));
  await expect(part("OpenLineage events").getByRole("list", { name: "Not carried" })).toHaveText(/Reports.*summary/);

  const project = await save("dbt project");
  expect(Object.keys(unzipSync(project))).toContainEqual(expect.stringMatching(/models\/.*total\.sql$/));
  expect((await save("SQL script")).toString()).toContain("SELECT sum(amount) AS total FROM sales");
  for (const [name, call] of [
    ["dbt project", "exportDbt"],
    ["SQL script", "exportScript"],
  ] as const) {
    const { fileName, notCarried } = await page.evaluate(async (call) => {
      const { file, notCarried } = await window.whence[call]();
      return { fileName: file.name, notCarried };
    }, call);
    await expect(part(name).getByRole("status")).toContainText(fileName);
    await expect(part(name).getByRole("listitem")).toHaveText(notCarried);
  }
  await expectAccessible(page, "[role=dialog]");

  await page.evaluate(() =>
    window.whence.addFile(new File(["n\n" + Array.from({ length: 500_000 }, (_, n) => n).join("\n")], "many.csv")),
  );
  // The page cancels as soon as progress shows, since the test's own click could come too late.
  await part("SQL script").evaluate((section) => {
    new MutationObserver((_, observer) => {
      if (!section.querySelector("progress[value]")) return;
      observer.disconnect();
      section.querySelector("button")?.click();
    }).observe(section, { subtree: true, childList: true });
  });
  await notebook.button("Save SQL script").click();
  await expect(part("SQL script").getByRole("status")).toBeEmpty();
  await expect(notebook.button("Save SQL script")).toBeEnabled();
  await expect(part("SQL script")).not.toContainText(/Saved|cancelled/);
});
