import fs from "node:fs";
import * as SheetJS from "@e965/xlsx";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

test("a large table is saved as xlsx through a worker, which is then let go", async ({ page }) => {
  const notebook = await Notebook.open(page);
  await page.evaluate(async () => {
    await window.whence.setCell("lines", "SELECT range AS n, 'line ' || range AS label FROM range(60_000)");
    await window.whence.run();
  });
  const compressors = await page.evaluateHandle(() => {
    const seen: WeakRef<Worker>[] = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...args: Parameters<typeof post>) {
      if (args[0]?.path?.[0] === "end") seen.push(new WeakRef(this));
      post.apply(this, args);
    } as typeof post;
    return seen;
  });

  await notebook.button("Save lines").click();
  const saving = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: / as xlsx$/ }).click();
  const { Sheets } = SheetJS.read(fs.readFileSync(await (await saving).path()));
  const rows = SheetJS.utils.sheet_to_json<{ n: number; label: string }>(Sheets.lines);
  expect([rows.length, rows.findIndex(({ n, label }, at) => n !== at || label !== `line ${at}`)]).toEqual([60_000, -1]);

  const areHeld = async () => {
    await page.requestGC();
    return compressors.evaluate((seen) => seen.map((worker) => worker.deref() !== undefined));
  };
  await expect.poll(areHeld).toEqual([false]);
});
