import fs from "node:fs";
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { parquetReadObjects } from "hyparquet";
import type { Profile } from "../support/browser.ts";
import { expect, test } from "./support/bench.ts";
import { openIdle, timeDrop } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { ordersCsv, ordersXlsx } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { orderTotals } from "./support/orders.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const ROWS = scaled(1_000_000);

/** From the click in the menu until the download starts. */
async function timeSave(page: Page, table: string, format: string) {
  await page.getByRole("button", { name: `Save ${table}`, exact: true }).click();
  const item = page.getByRole("menuitem", { name: `Save all rows as ${format}` });
  await item.hover();
  await untilIdle(page);
  const start = performance.now();
  const [download] = await Promise.all([page.waitForEvent("download"), item.dispatchEvent("click")]);
  const ms = performance.now() - start;
  return { ms, bytes: fs.readFileSync(await download.path()) };
}

async function timeImport({ page }: Profile, path: string) {
  await openIdle(page);
  const ms = await timeDrop(page, path, ROWS);
  await page.evaluate(() => window.whence.saved());
  return ms;
}

const parquetRows = (bytes: Buffer, column: string) =>
  parquetReadObjects({ file: new Uint8Array(bytes).buffer, columns: [column] });

test("saving as csv and Parquet, beside importing the csv", async ({ newProfile }) => {
  const source = ordersCsv(ROWS);
  const { rounds } = await turnAbout(3, {
    async rounds() {
      const profile = await newProfile();
      const imported = await timeImport(profile, source);
      const csv = await timeSave(profile.page, "orders", "csv");
      const parquet = await timeSave(profile.page, "orders", "Parquet");
      await profile.discard();
      const lines = `\ufeff${fs.readFileSync(source, "utf8").replaceAll("\n", "\r\n")}`;
      expect(csv.bytes.equals(Buffer.from(lines))).toBe(true);
      const amounts = await parquetRows(parquet.bytes, "amount");
      const cents = amounts.reduce((sum, { amount }) => sum + Math.round(amount * 100), 0);
      expect([String(amounts.length), (cents / 100).toFixed(2)]).toEqual(orderTotals(ROWS));
      return { imported, csv: csv.ms, Parquet: parquet.ms };
    },
  });
  const beside = { what: "Importing the csv", samples: rounds.map(({ imported }) => imported) };
  for (const [format, limit] of [
    ["csv", 1],
    ["Parquet", 1.5],
  ] as const) {
    const samples = rounds.map((round) => round[format]);
    record({ work: `Saving 1,000,000 × 8 as ${format}`, unit: "ms", samples, beside, limit });
  }
});

test("saving as xlsx, beside importing the workbook", async ({ newProfile }) => {
  const source = ordersXlsx(ROWS);
  const { rounds } = await turnAbout(2, {
    async rounds() {
      const profile = await newProfile();
      const imported = await timeImport(profile, source);
      const { ms, bytes } = await timeSave(profile.page, "orders", "xlsx");
      await profile.discard();
      const sheet = unzipSync(bytes)["xl/worksheets/sheet1.xml"];
      const lastRow = new RegExp(`<row r="${ROWS + 1}"><c[^>]*><v>${ROWS}</v>.*ref-${ROWS}<`);
      expect(Buffer.from(sheet.subarray(-1000)).toString()).toMatch(lastRow);
      return { imported, ms };
    },
  });
  record({
    work: "Saving 1,000,000 × 12 as xlsx",
    unit: "ms",
    samples: rounds.map(({ ms }) => ms),
    beside: { what: "Importing the workbook", samples: rounds.map(({ imported }) => imported) },
    limit: 1.5,
  });
});

test("saving values of 400 KB, beside values of 40 KB", async ({ newProfile }) => {
  const count = scaled(100);
  async function measure(length: number) {
    const profile = await newProfile();
    const { page } = profile;
    await openIdle(page);
    const sql = `SELECT i, repeat(md5(i::VARCHAR), ${length / 32}) AS essay FROM range(${count}) t(i)`;
    const { workspace, bundle } = await page.evaluate(async (sql) => {
      const { whence } = window;
      await whence.setCell("essays", sql);
      await whence.run();
      const start = performance.now();
      await whence.saved();
      const stored = performance.now();
      await whence.exportBundle({ caches: true });
      return { workspace: stored - start, bundle: performance.now() - stored };
    }, sql);
    const csv = await timeSave(page, "essays", "csv");
    const parquet = await timeSave(page, "essays", "Parquet");
    await profile.discard();
    expect(csv.bytes.length).toBeGreaterThan(count * length);
    const essays = await parquetRows(parquet.bytes, "essay");
    expect(essays.map(({ essay }) => essay.length)).toEqual(Array(count).fill(length));
    return { "in the browser": workspace, "in a bundle": bundle, "as csv": csv.ms, "as Parquet": parquet.ms };
  }

  const { short, long } = await turnAbout(3, { short: () => measure(40_000), long: () => measure(400_000) });
  for (const how of Object.keys(short[0]) as (keyof (typeof short)[0])[]) {
    record({
      work: `Saving 100 values of 400 KB ${how}`,
      unit: "ms",
      samples: long.map((round) => round[how]),
      beside: { what: "Values of 40 KB", samples: short.map((round) => round[how]) },
      limit: 12,
    });
  }
});
