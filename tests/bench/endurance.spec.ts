import fs from "node:fs";
import type { Page } from "@playwright/test";
import { KEPT_RUNS } from "../../src/model/history/kept.ts";
import type { Profile } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { expect, test } from "./support/bench.ts";
import { CHAIN, openChain } from "./support/chain.ts";
import { record } from "./support/figures.ts";
import { ordersCsv } from "./support/files.ts";
import { memoryGauge, peakMemory } from "./support/memory.ts";
import { orderTotals } from "./support/orders.ts";
import { SCALE, scaled, turnAbout } from "./support/rounds.ts";

const ROWS = scaled(1_000_000);

async function timed<T>(work: () => Promise<T>) {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

test("a workspace whose tables together pass the engine's memory", async ({ profile }) => {
  const [STEPS, COLUMNS, BYTES_A_VALUE] = [11, 40, 8];
  expect((STEPS * ROWS * COLUMNS * BYTES_A_VALUE) / SCALE).toBeGreaterThan(3.1 * 2 ** 30);
  const others = Array.from({ length: COLUMNS - 1 }, (_, i) => `v${i}`);
  const noise = others.map((name, i) => `(hash(id, ${i}) % 100000)::BIGINT AS ${name}`);
  const cells: Record<string, string> = { step_1: `SELECT id::BIGINT + 1 AS n, ${noise.join(", ")} FROM orders` };
  for (let i = 2; i <= STEPS; i++) cells[`step_${i}`] = `SELECT n + 1 AS n, ${others.join(", ")} FROM step_${i - 1}`;
  cells.total = `SELECT sum(n) FROM step_${STEPS}`;
  await openChain(profile.page, ROWS, cells);

  async function readAndTrace(page: Page) {
    for (let i = 1; i <= STEPS; i++) {
      const { rows } = await page.evaluate(([i, offset]) => window.whence.rows(`step_${i}`, { offset }), [i, ROWS - 1]);
      expect(rows.map(([n]) => n)).toEqual([String(ROWS + i)]);
    }
    const { exact, files } = await page.evaluate((last) => window.whence.trace(`step_${last}`, 500, "n"), STEPS);
    expect([exact, files[0].rows]).toEqual([true, [502]]);
    const { rows } = await page.evaluate(() => window.whence.rows("total"));
    expect(rows).toEqual([[String((ROWS * (ROWS + 1)) / 2 + ROWS * STEPS)]]);
  }

  const { value: run, mb } = await peakMemory(profile, () =>
    timed(() => profile.page.evaluate(() => window.whence.run())),
  );
  expect(run.value).toMatchObject({ ran: Object.keys(cells), failed: [] });
  await readAndTrace(profile.page);
  await profile.page.evaluate(() => window.whence.saved());
  const page = await profile.restart();
  await new Notebook(page).expectStale(0);
  const reopened = await timed(() => readAndTrace(page));

  record({ work: "One Source Run that makes 3.3 GiB of tables", unit: "ms", samples: [run.ms] });
  record({ work: "Its peak memory", unit: "MB", samples: [mb] });
  record({
    work: "After reopening, reading each table's last row and tracing one",
    unit: "ms",
    samples: [reopened.ms],
  });
});

test("small requests while a large run's caches are written, beside an idle engine", async ({ page }) => {
  const notebook = await openChain(page, ROWS, { ...CHAIN, small: "SELECT 0" });
  let asked = 0;

  /** A person's pace: by the first request the writing has begun, and after each it has gone on. */
  const ask = () =>
    page.evaluate(
      async ([asked, offset]) => {
        const { whence } = window;
        async function afterPause<T>(pause: number, request: () => Promise<T>) {
          await new Promise((resolve) => setTimeout(resolve, pause));
          const start = performance.now();
          return { value: await request(), ms: performance.now() - start };
        }
        await whence.setCell("small", `SELECT segment, count(*) + ${asked} AS n FROM customers GROUP BY ALL`);
        return {
          page: await afterPause(600, () => whence.rows("joined", { offset, limit: 100 })),
          run: await afterPause(300, () => whence.run("small")),
          trace: await afterPause(300, () => whence.trace("small", 0, "n")),
        };
      },
      [++asked, ROWS / 2],
    );

  async function checked(answers: ReturnType<typeof ask>) {
    const { page: rows, run, trace } = await answers;
    expect([rows.value.rows.length, run.value.ran, trace.value.exact]).toEqual([100, ["small"], true]);
    // Nothing hurries the writing here, so this also shows that it ends by itself.
    await notebook.untilSaved();
    return { page: rows.ms, run: run.ms, trace: trace.ms };
  }

  const { writing, idle } = await turnAbout(5, {
    async writing(round) {
      const paid = CHAIN.paid.replace("reference", `reference AS reference_${round}`);
      await page.evaluate((paid) => window.whence.setCell("paid", paid), paid);
      expect((await page.evaluate(() => window.whence.run("summary"))).ran).toEqual(Object.keys(CHAIN));
      return checked(ask());
    },
    idle: () => checked(ask()),
  });
  const works = { page: "A page of the grid", run: "A small run", trace: "A small trace" } as const;
  for (const key of ["page", "run", "trace"] as const) {
    record({
      work: `${works[key]}, while a large run's caches are written`,
      unit: "ms",
      samples: writing.map((times) => times[key]),
      beside: { what: "On an idle engine", samples: idle.map((times) => times[key]) },
    });
  }
});

/** What the browser holds once its garbage is gone. */
async function holdings(profile: Profile) {
  const { page } = profile;
  const devtools = await profile.context.newCDPSession(page);
  for (let pass = 0; pass < 3; pass++) {
    await devtools.send("HeapProfiler.collectGarbage");
    await page.waitForTimeout(1000);
  }
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners: listeners } = await devtools.send("Memory.getDOMCounters");
  await devtools.detach();
  const residentMb = (await memoryGauge(profile))();
  const stored = await page.evaluate(async () => {
    const answer = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("whence"));
    const store = database.transaction("records").objectStore("records");
    const [keys, values] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
    database.close();
    return keys.map((key, i) => ({
      kind: String(key).split("/")[2],
      kb: (values[i] instanceof Blob ? values[i].size : JSON.stringify(values[i]).length) / 1024,
    }));
  });
  return {
    residentMb,
    heapKb: usedSize / 1024,
    nodes,
    listeners,
    workers: page.workers().length,
    files: stored.filter(({ kind }) => kind === "file").length,
    besideHistoryKb: stored.reduce((sum, { kind, kb }) => sum + (kind === "file" || kind === "run" ? 0 : kb), 0),
  };
}

test("fifty rounds of replacing a file and rerunning, beside five", async ({ profile, page }) => {
  const rows = scaled(50_000);
  await openChain(page, rows, { ...CHAIN, totals: "SELECT count(*), sum(amount) FROM orders" });
  async function rounds(first: number, last: number) {
    for (let round = first; round <= last; round++) {
      // Not through a file input, each of which the browser's debugging connection would keep.
      const totals = await page.evaluate(
        async (text) => {
          await window.whence.replaceFile("orders", new File([text], "orders.csv"));
          await window.whence.run();
          await window.whence.saved();
          return (await window.whence.rows("totals")).rows;
        },
        fs.readFileSync(ordersCsv(rows, round), "utf8"),
      );
      expect(totals).toEqual([orderTotals(rows, round)]);
    }
    return holdings(profile);
  }
  const five = await rounds(1, 5);
  const fifty = await rounds(6, 50);
  // Fewer than one for each round.
  for (const key of ["nodes", "listeners", "workers"] as const) expect(fifty[key] - five[key], key).toBeLessThan(45);

  // Those of the kept runs, and the customers.
  expect(fifty.files).toBe(KEPT_RUNS + 1);
  const figures = [
    ["The browser's memory", "residentMb", "MB", 1],
    ["The page's heap, which holds the history of runs,", "heapKb", "KB", undefined],
    ["Storage beyond kept history", "besideHistoryKb", "KB", 1],
  ] as const;
  for (const [what, key, unit, limit] of figures) {
    const beside = { what: "After five", samples: [five[key]] };
    record({
      work: `${what} after fifty rounds of replacing and rerunning`,
      unit,
      samples: [fifty[key]],
      beside,
      limit,
    });
  }
});
