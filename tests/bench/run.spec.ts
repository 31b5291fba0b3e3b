import type { JSHandle, Page } from "@playwright/test";
import { expect, test } from "./support/bench.ts";
import { openWith } from "./support/chain.ts";
import { record } from "./support/figures.ts";
import { customersCsv, fileInPage, ordersCsv } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { roundsOr, scaled } from "./support/rounds.ts";

type Cells = Record<string, string>;

const SIX: Cells = {
  paid: `SELECT id, day, customer, trim(product) AS product, amount * units AS net, upper(reference) AS reference
    FROM orders WHERE status = 'paid'`,
  joined: "SELECT p.*, c.segment FROM paid p JOIN customers c USING (customer)",
  running: "SELECT *, sum(net) OVER (PARTITION BY customer ORDER BY day, id) AS to_date FROM joined",
  accounts: "SELECT customer, count(*) AS orders, max(to_date) AS spent FROM running GROUP BY customer",
  sized: "SELECT r.*, r.net * a.orders > a.spent AS is_large FROM running r JOIN accounts a USING (customer)",
  summary: `SELECT segment, month(day) AS month, count(*) FILTER (is_large) AS large, sum(net) AS net
    FROM sized GROUP BY ALL ORDER BY ALL`,
};

const STEPS = [
  (from: string) => `SELECT id, day, customer, amount + 1 AS amount FROM ${from} WHERE id % 50 <> 7`,
  (from: string) => `SELECT t.*, c.segment FROM ${from} t JOIN customers c USING (customer)`,
  (from: string) => `SELECT *, rank() OVER (PARTITION BY segment ORDER BY id) AS place FROM ${from}`,
  (from: string) => `SELECT id, day, customer, CASE WHEN place > 1 THEN amount ELSE -amount END AS amount FROM ${from}`,
  (from: string) =>
    `SELECT min(id) AS id, day, min(customer) AS customer, sum(amount) AS amount FROM ${from} GROUP BY day`,
];

/** Thirty chains of ten. */
const MANY: Cells = Object.fromEntries(
  Array.from({ length: 300 }, (_, i) => [`step_${i}`, STEPS[i % STEPS.length](i % 10 ? `step_${i - 1}` : "orders")]),
);

/** Whence and bare DuckDB, with the same rows of the same types. Each does a step in turn, while the other is idle. */
class Pair {
  readonly app: Page;
  readonly stock: Page;
  readonly #rows: number;
  readonly #times: Record<string, [app: number[], stock: number[]]> = {};
  #corrections = 0;

  constructor(app: Page, stock: Page, rows: number) {
    [this.app, this.stock, this.#rows] = [app, stock, rows];
  }

  async open() {
    await Promise.all([
      openWith(this.app, [customersCsv()], {}),
      this.stock.evaluate(() => window.stock.startEngine()),
    ]);
    await (await this.#orders(this.app)).evaluate((file) => window.whence.addFile(file));
    await this.#giveStock("customers", await fileInPage(this.stock, customersCsv()));
    await Promise.all([this.settle(), this.#giveStock("orders", await this.#orders(this.stock))]);
  }

  async #giveStock(name: string, file: JSHandle<File>) {
    const { columns } = await this.app.evaluate((name) => window.whence.rows(name, { limit: 0 }), name);
    await file.evaluate((file) => window.stock.readCsv("as_read", file));
    const typed = columns.map((column) => `${column.name}::${column.type} AS ${column.name}`);
    await this.#execute(`CREATE OR REPLACE TABLE ${name} AS SELECT ${typed} FROM as_read; DROP TABLE as_read`);
  }

  async #orders(page: Page) {
    const last = `${this.#rows + 1},2026-12-31,1,item 1,paid,1,${this.#corrections}.25,late\n`;
    const file = await fileInPage(page, ordersCsv(this.#rows));
    return file.evaluateHandle((file, last) => new File([file, last], file.name), last);
  }

  #execute(sql: string) {
    return this.stock.evaluate((sql) => window.stock.execute(sql), sql);
  }

  /** Results keep their length and differ late, so that comparing each with the one before it takes longest. */
  async correctLastOrder() {
    this.#corrections++;
    await (await this.#orders(this.app)).evaluate((file) => window.whence.replaceFile("orders", file));
    await Promise.all([this.settle(), this.#giveStock("orders", await this.#orders(this.stock))]);
  }

  async write(cells: Cells) {
    await this.app.evaluate(async (cells) => {
      for (const [name, sql] of Object.entries(cells)) await window.whence.setCell(name, sql);
    }, cells);
    await this.settle();
    // Laying out the new graph is no part of a run. Found by CSS, since a search by role is slow on so large a page.
    const last = Object.keys(cells).at(-1);
    await this.app.locator(`[aria-label="Lineage graph"] [aria-label^="${last},"]`).waitFor({ state: "attached" });
  }

  async remove(cells: Cells) {
    await this.app.evaluate(async (names) => {
      for (const name of names) await window.whence.remove(name);
    }, Object.keys(cells));
  }

  async settle() {
    await this.app.evaluate(() => window.whence.saved());
    await expect(this.app.locator("[aria-busy=true]")).toHaveCount(0);
  }

  /** Times the cells on both sides, and checks that the last one adds up alike. */
  async run(label: string, cells: Cells, column: string) {
    const names = Object.keys(cells);
    await this.#execute(names.map((name) => `DROP TABLE IF EXISTS ${name};`).join(""));
    await Promise.all([this.app, this.stock].map(untilIdle));
    const bare = await this.stock.evaluate(async (cells) => {
      const start = performance.now();
      for (const [name, sql] of Object.entries(cells)) await window.stock.execute(`CREATE TABLE ${name} AS ${sql}`);
      return performance.now() - start;
    }, cells);
    await untilIdle(this.stock);
    const { ms, ran, page } = await this.app.evaluate(async (last) => {
      const start = performance.now();
      const { ran } = await window.whence.run();
      return { ms: performance.now() - start, ran, page: await window.whence.rows(last) };
    }, names.at(-1)!);

    expect(ran).toEqual(names);
    const at = page.columns.findIndex(({ name }) => name === column);
    const figures = `SELECT ${column}::VARCHAR FROM ${names.at(-1)}`;
    const expected = await this.stock.evaluate((sql) => window.stock.rows(sql), figures);
    expect(expected.length).toBeGreaterThan(100);
    expect(page.rows.map((row) => row[at]).sort()).toEqual(expected.flat().sort());
    const [app, stock] = (this.#times[label] ??= [[], []]);
    app.push(ms);
    stock.push(bare);
  }

  record(label: string, work: string, what: string, limit?: number, aim?: number) {
    const [samples, stock] = this.#times[label];
    record({ work, unit: "ms", samples, beside: { what, samples: stock }, limit, aim });
  }
}

const BARE = "Bare CREATE TABLE AS";
/** Most of a round goes on making the cells anew, and on their cache files. Ask for more where a ratio is near its limit. */
const ROUNDS = { six: 3, many: 4 };

test("a Source Run of six large cells, beside the bare statements", async ({ page, newStock }) => {
  const pair = new Pair(page, (await newStock()).page, scaled(1_000_000));
  async function editLast(label: string, factors: number[]) {
    for (const factor of factors) {
      const edited = { summary: SIX.summary.replace("sum(net)", `sum(net) * ${factor}`) };
      await pair.write(edited);
      await pair.run(label, edited, "net");
    }
  }
  await pair.open();
  for (let round = 0; round < roundsOr(ROUNDS.six); round++) {
    if (round > 0) await pair.remove(SIX);
    await pair.write(SIX);
    await pair.run("first", SIX, "net");
    await editLast("unexamined", [2, 3]);
    // The search for cautions starts after a longer pause than `untilIdle` waits for.
    await page.evaluate(() => window.whence.cautions("sized"));
    await editLast("edited", [4, 5, 6, 7]);
    await pair.write({ summary: SIX.summary });
    await pair.correctLastOrder();
    await pair.run("corrected", SIX, "net");
  }
  pair.record("first", "Source Run of six cells over 1,000,000 rows, the first", BARE, 1.3, 1.1);
  pair.record("corrected", "The same, after the file's last row is corrected", BARE, 1.3, 1.1);
  pair.record("edited", "Rerun after an edit of the last of the six", "That one statement", 1.5, 1.1);
  pair.record("unexamined", "The same, before the five above are examined for cautions", "That one statement");
});

test("a Source Run of 300 small cells, beside the bare statements", async ({ page, newStock }) => {
  const pair = new Pair(page, (await newStock()).page, 500);
  await pair.open();
  for (let round = 0; round < roundsOr(ROUNDS.many); round++) {
    if (round > 0) await pair.remove(MANY);
    await pair.write(MANY);
    await pair.run("first", MANY, "amount");
    await pair.correctLastOrder();
    await pair.run("corrected", MANY, "amount");
  }
  pair.record("first", "Source Run of 300 cells over 500 rows, the first", BARE, 4, 3.5);
  pair.record("corrected", "The same, after the file's last row is corrected", BARE, 4, 3.5);
});
