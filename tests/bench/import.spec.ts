import type { Profile } from "../support/browser.ts";
import { expect, test } from "./support/bench.ts";
import { measureImport, openIdle, timeDrop, totalsOf } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { fileInPage, ordersCsv, ordersXlsx } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { peakMemory } from "./support/memory.ts";
import { orderTotals } from "./support/orders.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

/** From the file to its first rows as values, with the engine already started and nothing drawn. */
async function measureStock(profile: Profile, path: string, rows: number) {
  const { page } = profile;
  await page.evaluate(() => window.stock.startEngine());
  await untilIdle(page);
  const file = await fileInPage(page, path);
  const { value: ms, mb } = await peakMemory(profile, () =>
    file.evaluate(async (file) => {
      const { stock } = window;
      const start = performance.now();
      await stock.readCsv("orders", file.name.endsWith(".xlsx") ? await stock.firstSheetAsCsv(file) : file);
      await stock.rows("FROM orders LIMIT 100");
      return performance.now() - start;
    }),
  );
  const sql = "SELECT count(*), sum(amount::DECIMAL(18, 2))::VARCHAR AS amount FROM orders";
  expect(await page.evaluate((sql) => window.stock.rows(sql), sql)).toEqual([orderTotals(rows)]);
  await profile.discard();
  return { ms, mb };
}

function compare(samples: Record<"whence" | "stock", { ms: number; mb: number }[]>, what: string, key: "ms" | "mb") {
  const [own, other] = [samples.whence, samples.stock].map((side) => side.map((sample) => sample[key]));
  return { unit: key === "ms" ? "ms" : "MB", samples: own, beside: { what, samples: other } } as const;
}

for (const moreText of [false, true]) {
  const kind = moreText ? "mostly text" : "mostly numbers";
  test(`a workbook of ${kind} from drop to first rows, beside SheetJS and read_csv`, async ({
    newProfile,
    newStock,
  }) => {
    const rows = scaled(200_000);
    const file = ordersXlsx(rows, { moreText });
    const samples = await turnAbout(3, {
      whence: async () => measureImport(await newProfile(), file, rows),
      stock: async () => measureStock(await newStock(), file, rows),
    });
    const stock = "SheetJS to csv, then read_csv";
    const work = `xlsx, 200,000 × 12, ${kind}, to first rows`;
    record({ work, ...compare(samples, stock, "ms"), limit: 0.14, aim: 0.1 });
    record({ work: "Peak memory of that import", ...compare(samples, stock, "mb"), limit: 1 / 3 });
  });
}

test("a csv file from drop to first rows, beside read_csv", async ({ newProfile, newStock }) => {
  const rows = scaled(1_000_000);
  const file = ordersCsv(rows);
  const samples = await turnAbout(5, {
    whence: async () => measureImport(await newProfile(), file, rows),
    stock: async () => measureStock(await newStock(), file, rows),
  });
  const stock = "read_csv, which samples";
  record({ work: "csv, 1,000,000 × 8, to first rows", ...compare(samples, stock, "ms"), limit: 1.3, aim: 1 });
  record({ work: "Peak memory of that import", ...compare(samples, stock, "mb") });
});

test("a source's next csv file, through the question of where it goes", async ({ page }) => {
  const rows = scaled(1_000_000);
  await openIdle(page);
  await timeDrop(page, ordersCsv(rows), rows);
  const { replace } = await turnAbout(3, {
    async replace(round) {
      const version = (round + 1) % 2;
      const [file, totals] = [ordersCsv(rows, version), orderTotals(rows, version)];
      await page.evaluate(() => window.whence.saved());
      const ms = await timeDrop(page, file, Number(totals[0]));
      expect(await totalsOf(page)).toEqual(totals);
      return ms;
    },
  });
  record({ work: "csv, 1,000,000 × 8, dropped to replace a file, to first rows", unit: "ms", samples: replace });
});
