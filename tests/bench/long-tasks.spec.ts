import fs from "node:fs";
import type { JSHandle, Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { untilReadyOffline } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { expect, test } from "./support/bench.ts";
import { openIdle } from "./support/dropping.ts";
import { fileInPage } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { recordLongestTask } from "./support/longest-task.ts";
import { graphNodeOf, tree } from "./support/many-cells.ts";
import { scaled } from "./support/rounds.ts";

/** Opens the app on `step_0` and the cells below it, which have run. */
async function openSteps(page: Page, count: number) {
  const notebook = await Notebook.open(page);
  await untilReadyOffline(page);
  const queries = Array.from({ length: count }, (_, i) => tree(i));
  await page.evaluate(async (queries) => {
    await Promise.all(queries.map((sql, i) => window.whence.setCell(`step_${i}`, sql)));
    await window.whence.run();
    await window.whence.saved();
  }, queries);
  return notebook;
}

/** The path of the file that `start` has the page save. */
async function saved(page: Page, start: () => Promise<unknown>) {
  const [file] = await Promise.all([page.waitForEvent("download", { timeout: 0 }), start()]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Records the longest task while `make` runs in the page, and gives the path of the file that it made. */
async function measureExport<Given>(
  page: Page,
  work: string,
  size: string,
  make: (given: Given) => Promise<Blob>,
  given?: Given,
) {
  let made: JSHandle<Blob> | undefined;
  await recordLongestTask(page, work, async () => (made = await page.evaluateHandle(make as never, given)), size);
  const save = (file: Blob) =>
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "made.zip" }).click();
  return saved(page, () => made!.evaluate(save));
}

test("the longest task on the main thread, with a bundle of 1,000 cells", async ({ page, newProfile }) => {
  const [cells, size] = [scaled(1000), "a bundle of 1,000 cells"];
  await openSteps(page, cells);
  await graphNodeOf(page, `step_${cells - 1}`).waitFor({ state: "attached" });
  const bundle = await measureExport(page, "exporting it", size, () => window.whence.exportBundle());
  await page.close();

  const { page: other } = await newProfile();
  await openIdle(other);
  const file = await fileInPage(other, bundle);
  async function opening() {
    await file.evaluate((file) => window.whence.openBundle(new File([file], "steps.whence.zip")));
    const isDrawn = (cells: number) =>
      [".graph-node", "main article"].every((kind) => document.querySelectorAll(kind).length === cells);
    await other.waitForFunction(isDrawn, cells, { polling: 250, timeout: 60_000 });
  }
  await recordLongestTask(other, "opening it", opening, size);
  expect(await other.evaluate(async () => (await window.whence.rows("step_5")).rows[0])).toEqual(["6"]);
});

/** A heading, a paragraph, a list and a table, with four figures. */
const chapter = (i: number) => `## Shop ${i}

Shop ${i} took **{{ shops.net where shop = ${i % 200} | currency EUR }}** in the month, of {{ total.net }} in all. The figure is *before* returns, and [the method](https://example.org/${i}) is that of \`last_year\`.

- It sold {{ shops.units where shop = ${i % 200} }} units.
- Nothing else has changed.

| Line | Amount |
| --- | --: |
| All shops | {{ total.net | 0 decimals }} |

`;

test("the longest task on the main thread, with a report of 500 KB", async ({ page }) => {
  let [text, chapters] = ["# Shops\n\n{{ chart line shops | x shop, y net }}\n\n{{ table shops first 20 }}\n\n", 0];
  while (text.length < scaled(512_000)) text += chapter(chapters++);
  await Notebook.open(page);
  await untilReadyOffline(page);
  await page.evaluate(async () => {
    await window.whence.setCell("shops", "SELECT i AS shop, i * 10.25 AS net, i % 7 AS units FROM range(200) t(i)");
    await window.whence.setCell("total", "SELECT sum(net) AS net FROM shops");
    await window.whence.run();
    await window.whence.saved();
  });
  const size = "a report of 500 KB";
  const measure = (work: string, action: () => Promise<unknown>) => recordLongestTask(page, work, action, size);
  // Playwright's own searches of so large a page are long tasks.
  const untilShown = (place: string, ending: string) =>
    page.waitForFunction(
      ([place, ending]) =>
        document
          .querySelector(`${place} [aria-busy=false] > .report-body:last-child`)
          ?.textContent.trim()
          .endsWith(ending),
      [place, ending],
      { polling: 250, timeout: 60_000 },
    );

  await measure("showing it in the notebook", async () => {
    await page.evaluate((text) => window.whence.setReport("pack", text), text);
    await page.evaluate(() => document.querySelector('[aria-label="Preview of pack"]')?.scrollIntoView());
    await untilShown("", "203,975");
  });
  const preview = "[aria-label=Preview]";
  await measure("opening its page", async () => {
    await page.evaluate(() => document.querySelector<HTMLElement>('footer a[href$="/pack"]')!.click());
    await untilShown(preview, "203,975");
  });
  const figures = await page.evaluate((at) => document.querySelectorAll(`${at} .report-figure`).length, preview);
  expect(figures).toBe(4 * chapters);

  await page.evaluate(() => document.querySelector<HTMLElement>(".cm-content[aria-label='Text of pack']")!.focus());
  await measure("typing at its start and its end", async () => {
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.type("First.\n\n", { delay: 150 });
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type("That is all.", { delay: 150 });
    await untilShown(preview, "That is all.");
  });

  for (const format of ["html", "markdown", "xlsx"] as const) {
    const make = (asked: typeof format) => window.whence.exportReport("pack", { format: asked });
    const bytes = fs.readFileSync(await measureExport(page, `exporting it as ${format}`, size, make, format));
    const written = strFromU8(format === "xlsx" ? unzipSync(bytes)["xl/worksheets/sheet1.xml"] : bytes);
    expect(written.split("Nothing else has changed.")).toHaveLength(chapters + 1);
    expect(written).toContain("That is all.");
  }
});

test("the longest task on the main thread, with OpenLineage events for 400 runs", async ({ page }) => {
  const [runs, cells] = [scaled(400), 5];
  const notebook = await openSteps(page, cells);
  await page.evaluate(async (runs) => {
    for (let run = 1; run < runs; run++) {
      await window.whence.setCell("step_0", `SELECT i + ${run} AS n FROM range(20) t(i)`);
      await window.whence.run();
    }
    await window.whence.saved();
  }, runs);
  await untilIdle(page);
  const [events, size] = [2 * runs * (cells + 1), "400 runs"];

  const count = () => page.evaluate(async () => (await window.whence.exportOpenLineage()).length);
  await recordLongestTask(
    page,
    "OpenLineage events for a script",
    async () => expect(await count()).toBe(events),
    size,
  );
  await notebook.chooseForWorkspace("Other tools");
  const button = (await notebook.button("Save OpenLineage events").elementHandle())!;
  async function saving() {
    const lines = fs.readFileSync(await saved(page, () => button.click()), "utf8").trimEnd();
    expect(lines.split("\n")).toHaveLength(events);
  }
  await recordLongestTask(page, "saving OpenLineage events", saving, size);
});
