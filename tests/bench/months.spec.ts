import type { Page } from "@playwright/test";
import type { Profile } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { expect, test } from "./support/bench.ts";
import { openIdle, timeDrop, totalsOf } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { fileInPage, generated, writeEach } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { order, orderTotals } from "./support/orders.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const ROWS = scaled(20_000);

/** The path of a month's orders, from month 1. Its days are spread over the year, so no file can be passed over by date. */
function monthCsv(month: number, rows = ROWS) {
  const name = `orders_${2024 + Math.floor((month - 1) / 12)}-${String(((month - 1) % 12) + 1).padStart(2, "0")}.csv`;
  const line = (at: number) => {
    const { id, day, customer, product, status, units, cents, reference } = order((month - 1) * rows + at + 1)!;
    return `${id},${day},${customer},${product},${status},${units},${(cents / 100).toFixed(2)},${reference}\n`;
  };
  return generated(`months-${rows}`, name, (write) => {
    write("id,day,customer,product,status,units,amount,reference\n");
    writeEach(Array(rows).keys(), line, write);
  });
}

/** Gives the milliseconds until the month is in the source, and stored with its cache file. */
async function takeMonth(page: Page, month: number, rows = ROWS) {
  const file = await fileInPage(page, monthCsv(month, rows));
  return file.evaluate(async (file, isFirst) => {
    const start = performance.now();
    await (isFirst ? window.whence.addFile(file, { name: "orders" }) : window.whence.appendFile("orders", file));
    await window.whence.saved();
    return performance.now() - start;
  }, month === 1);
}

/** The same for a drop, whose question is answered at once. */
async function dropMonth(page: Page, month: number) {
  const shown = await timeDrop(page, monthCsv(month), month * ROWS);
  const stored = await page.evaluate(async () => {
    const start = performance.now();
    await window.whence.saved();
    return performance.now() - start;
  });
  return shown + stored;
}

/** Times one month in both ways, each after a reload, and takes it back. */
async function timeMonth({ page }: Profile, month: number) {
  async function timed(take: typeof dropMonth) {
    await page.reload();
    await page.evaluate(() => window.whence.ready.then(() => window.whence.rows("orders", { offset: 200, limit: 1 })));
    await untilIdle(page);
    const ms = await take(page, month);
    const last = await page.evaluate((offset) => window.whence.rows("orders", { offset }), month * ROWS - 1);
    expect(last.rows.map(([id]) => Number(id))).toEqual([month * ROWS]);
    await page.getByRole("button", { name: /^Undo/ }).first().click();
    await page.evaluate(() => window.whence.rows("orders", { offset: 200, limit: 1 }).then(window.whence.saved));
    return ms;
  }
  return { script: await timed(takeMonth), drop: await timed(dropMonth) };
}

test("the 36th month's append, beside the 2nd", async ({ newProfile }) => {
  const [early, late] = [await newProfile(), await newProfile()];
  for (const { page } of [early, late]) await openIdle(page);
  await takeMonth(early.page, 1);
  const files = [];
  for (let month = 1; month < 34; month++) files.push(await fileInPage(late.page, monthCsv(month)));
  await late.page.evaluate((files) => window.whence.addFiles(files).then(window.whence.saved), files);
  for (const month of [34, 35]) await takeMonth(late.page, month);

  const times = await turnAbout(2, { second: () => timeMonth(early, 2), last: () => timeMonth(late, 36) });
  await takeMonth(late.page, 36);
  expect(await totalsOf(late.page)).toEqual(orderTotals(36 * ROWS));
  for (const [way, words] of [
    ["script", "by a script"],
    ["drop", "by a drop"],
  ] as const) {
    record({
      work: `The 36th append of 20,000 rows after a reload, ${words}, until it is stored`,
      unit: "ms",
      samples: times.last.map((each) => each[way]),
      beside: { what: "the 2nd", samples: times.second.map((each) => each[way]) },
      limit: 2,
    });
  }
});

function cacheKilobytes(page: Page) {
  return page.evaluate(async () => {
    const answer = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("whence"));
    const records = database.transaction("records").objectStore("records");
    const [keys, values] = await Promise.all([answer(records.getAllKeys()), answer(records.getAll())]);
    database.close();
    return (
      keys.reduce<number>((sum, key, at) => sum + (String(key).includes("/cache/") ? values[at].size : 0), 0) / 1000
    );
  });
}

test("the caches of 36 monthly pins, beside those of 3", async ({ profile: { page } }) => {
  const rows = scaled(10_000);
  const notebook = await Notebook.open(page);
  const [sizes, runs]: [number[], string[]] = [[], []];
  for (let month = 1; month <= 36; month++) {
    await takeMonth(page, month, rows);
    const run = await page.evaluate(async (month) => {
      const { whence } = window;
      if (month === 1) {
        await whence.setCell("amounts", "SELECT id, day, amount FROM orders");
        await whence.setCell("totals", "SELECT sum(amount) AS amount FROM amounts");
      }
      await whence.run();
      return (await whence.runs()).at(-1)!.id;
    }, month);
    runs.push(run);
    if (month === 1) await page.getByRole("link", { name: "History", exact: true }).click();
    await page
      .getByRole("button", { name: /^Pin the run/ })
      .first()
      .click();
    await notebook.giveName(`Month ${month}`);
    await page.evaluate(() => window.whence.saved());
    sizes.push(await cacheKilobytes(page));
  }

  const { before, after } = await page.evaluate(
    (since) => window.whence.explainChange({ cell: "totals", column: "amount", since }),
    runs[11],
  );
  expect([before, after]).toEqual([12, 36].map((months) => orderTotals(months * rows)[1]));
  record({
    work: "Cache files after 36 monthly pins",
    unit: "KB",
    samples: [sizes[35]],
    beside: { what: "after 3", samples: [sizes[2]] },
    limit: 12,
  });
});
