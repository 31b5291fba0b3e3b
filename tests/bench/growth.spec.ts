import fs from "node:fs";
import { unzipSync } from "fflate";
import { parquetMetadata } from "hyparquet";
import type { Profile } from "../support/browser.ts";
import { expect, test } from "./support/bench.ts";
import { CHAIN, openChain } from "./support/chain.ts";
import { record } from "./support/figures.ts";
import { ordersCsv } from "./support/files.ts";
import { peakMemory } from "./support/memory.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const LIMIT = 12;

function occurrences(bytes: Uint8Array, text: string) {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let count = 0;
  for (let at = buffer.indexOf(text); at >= 0; at = buffer.indexOf(text, at + 1)) count++;
  return count;
}

const ROWS_IN = {
  csv: (bytes: Uint8Array) => occurrences(bytes, "\r\n") - 1,
  xlsx: (bytes: Uint8Array) => occurrences(unzipSync(bytes)["xl/worksheets/sheet1.xml"], "</row>") - 1,
  Parquet: (bytes: Uint8Array) => Number(parquetMetadata(bytes.slice().buffer).num_rows),
};

/** Each work starts in a new browser on the stored workspace, so that no heap has grown for the one before. */
async function measureAll(profile: Profile, rows: number) {
  const notebook = await openChain(profile.page, rows);
  const figures: Record<string, { ms: number; mb: number }> = {};

  async function measure<T>(name: string, work: () => Promise<T>, prepare = async () => {}) {
    await profile.page.evaluate(() => window.whence.saved());
    await profile.restart();
    await profile.page.waitForFunction(() => window.whence?.ready.then(() => true));
    await prepare();
    const { value, mb } = await peakMemory(profile, async () => {
      const start = performance.now();
      return { result: await work(), ms: performance.now() - start };
    });
    figures[name] = { ms: value.ms, mb };
    return value.result;
  }

  async function download(name: string, prepare: () => Promise<void>, start: () => Promise<void>) {
    const work = () => Promise.all([profile.page.waitForEvent("download", { timeout: 0 }), start()]);
    const [file] = await measure(name, work, prepare);
    return new Uint8Array(fs.readFileSync(await file.path()));
  }

  const { ran } = await measure("A Source Run", () => profile.page.evaluate(() => window.whence.run()));
  expect(ran).toEqual(Object.keys(CHAIN));

  const behind = await measure("Tracing half of the rows", () =>
    profile.page.evaluate(async () => (await window.whence.trace("summary", 0, "net")).files[0].rows.length),
  );
  expect(behind / rows).toBeCloseTo(11 / 23, 1);

  for (const [format, rowsIn] of Object.entries(ROWS_IN)) {
    const saved = await download(
      `Saving a table as ${format}`,
      () => notebook.button("Save orders", profile.page).click(),
      () => profile.page.getByRole("menuitem", { name: `Save all rows as ${format}` }).click(),
    );
    expect(rowsIn(saved)).toBe(rows);
  }

  const bundle = await download(
    "Exporting a bundle",
    async () => {
      await notebook.button("Export bundle", profile.page).click();
      await profile.page.getByRole("radio", { name: "Backup" }).check();
    },
    () => notebook.button("Export", profile.page).click(),
  );
  const entries = Object.entries(unzipSync(bundle));
  expect(entries.filter(([path]) => path.startsWith("caches/"))).toHaveLength(5);
  expect(entries.find(([path]) => path.endsWith("/orders.csv"))?.[1].length).toBe(fs.statSync(ordersCsv(rows)).size);
  await profile.context.close();
  return figures;
}

test("running, tracing and exporting ten times the rows", async ({ newProfile }) => {
  const { small, large } = await turnAbout(1, {
    small: async () => measureAll(await newProfile(), scaled(100_000)),
    large: async () => measureAll(await newProfile(), scaled(1_000_000)),
  });
  for (const name of Object.keys(small[0])) {
    for (const [what, key, unit] of [
      ["time", "ms", "ms"],
      ["peak memory", "mb", "MB"],
    ] as const) {
      record({
        work: `${name}, 1,000,000 rows: ${what}`,
        unit,
        samples: large.map((figures) => figures[name][key]),
        beside: { what: "100,000 rows", samples: small.map((figures) => figures[name][key]) },
        limit: LIMIT,
      });
    }
  }
});
