import type { Page } from "@playwright/test";
import { expect, test } from "./support/bench.ts";
import { openIdle } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { fileInPage, generated } from "./support/files.ts";
import { peakMemory } from "./support/memory.ts";
import { scaled } from "./support/rounds.ts";

const [ROWS, COLUMNS] = [500, scaled(2000)];

/** Amounts, words and whole numbers in turn. The later file has one row replaced, and 1.00 more in ten others. */
function wideCsv(isLater: boolean) {
  const places = [...Array(COLUMNS - 1).keys()];
  function line(row: number) {
    const raised = Number(isLater && row % 50 === 1);
    const values = places.map(
      (at) =>
        [`${((row * 31 + at) % 997) + (at ? 0 : raised)}.25`, `w${(row * at) % 89}`, (row * 7 + at) % 5000][at % 3],
    );
    return `r${row},${values}\n`;
  }
  return generated(`${COLUMNS}-columns-${isLater ? "later" : "earlier"}`, "wide.csv", (write) => {
    write(`id,${places.map((at) => `m${at}`)}\n`);
    for (let row = 0; row < ROWS; row++) write(line(isLater && row === 9 ? ROWS : row));
  });
}

test("comparing and explaining 500 rows of 2,000 columns, beside importing them", async ({ newProfile }) => {
  const profile = await newProfile();
  const { page } = profile;
  await openIdle(page);
  const first = await fileInPage(page, wideCsv(false));
  const imported = await peakMemory(profile, () =>
    page.evaluate(async (file) => {
      await window.whence.addFile(file);
      await window.whence.saved();
    }, first),
  );
  const since = await page.evaluate(
    async (file) => {
      await window.whence.setCell("total", "SELECT sum(m0) AS net FROM wide");
      const { id } = await window.whence.run();
      await window.whence.replaceFile("wide", file);
      await window.whence.run();
      await window.whence.saved();
      return id;
    },
    await fileInPage(page, wideCsv(true)),
  );

  /** In a new browser on the stored workspace, so that no heap has grown for the work before. */
  async function measure(work: string, action: (page: Page) => Promise<void>) {
    await profile.restart();
    await profile.page.waitForFunction(() => window.whence?.ready.then(() => true));
    const { mb } = await peakMemory(profile, () => action(profile.page));
    const beside = { what: "Importing them", samples: [imported.mb] };
    record({ work: `${work}, 500 rows of 2,000 columns: peak memory`, unit: "MB", samples: [mb], beside, limit: 3 });
  }

  await measure("Comparing by a detected key, and by none", async (page) => {
    await page.evaluate((since) => (location.hash = `#/compare/wide?before=${since}`), since);
    const rows = page.getByRole("region", { name: "Rows", exact: true });
    await expect(rows).toContainText(/1 removed\s*10 edited\s*1 added.*matched by id/s, { timeout: 30_000 });
    await expect(page.getByRole("region", { name: "Edited", exact: true })).toContainText("31.25 → 32.25", {
      timeout: 30_000,
    });
    await page.locator("button", { hasText: "Change key" }).click();
    await page.locator("[role=menuitem]", { hasText: "No key: whole rows" }).click();
    await expect(rows).toContainText(/11 removed\s*0 edited\s*11 added/, { timeout: 30_000 });
    await page.evaluate(() => (location.hash = "#/"));
  });

  await measure("Explaining a change", async (page) => {
    const { parts } = await page.evaluate(
      (since) => window.whence.explainChange({ cell: "total", column: "net", since }),
      since,
    );
    expect(parts.map(({ cause, amount }) => `${cause} ${amount}`)).toEqual([
      "rows-removed -279.25",
      "rows-edited 10.00",
      "rows-added 545.25",
    ]);
  });

  await measure("Verifying", async (page) => {
    const { results } = await page.evaluate(() => window.whence.verify());
    expect(results.map(({ state }) => state)).toEqual(["same", "same"]);
  });

  await measure("Breaking down a total, and its cautions", async (page) => {
    const { parts } = await page.evaluate(() => window.whence.breakDown({ cell: "total", column: "net" }));
    expect(parts.length).toBeGreaterThan(1);
    expect(await page.evaluate(() => window.whence.cautions("total"))).toEqual([]);
  });
});
