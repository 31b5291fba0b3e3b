import type { Profile } from "../support/browser.ts";
import { FIRST_ROWS, openUntil } from "../support/first-screen.ts";
import { expect, test } from "./support/bench.ts";
import { openChain } from "./support/chain.ts";
import { record } from "./support/figures.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const ROWS = scaled(1_000_000);
const BROWSER_START_MS = 1500;

/** Nothing of the last visit is left in memory, and the browser has finished starting. */
async function afresh<T>(profile: Profile, visit: () => Promise<T>) {
  await profile.launch();
  await profile.page.waitForTimeout(BROWSER_START_MS);
  const found = await visit();
  await profile.context.close();
  return found;
}

test("reopening a large workspace to its first rows, beside the engine's start", async ({ profile, newStock }) => {
  await openChain(profile.page, ROWS);
  await profile.page.evaluate(async () => {
    await window.whence.run();
    await window.whence.saved();
  });
  const stock = await newStock();
  for (const { context } of [profile, stock]) await context.close();

  const times = await turnAbout(5, {
    reopen: () =>
      afresh(profile, async () => {
        const { ms, text } = await openUntil(profile.page, FIRST_ROWS);
        expect(text).toMatch(/\d/);
        const last = await profile.page.evaluate((offset) => window.whence.rows("orders", { offset }), ROWS - 1);
        expect([last.rowCount, last.rows.length]).toEqual([ROWS, 1]);
        return ms;
      }),
    engine: () =>
      afresh(stock, async () => {
        await stock.page.goto("./");
        return stock.page.evaluate(async () => {
          const start = performance.now();
          await window.stock.startEngine();
          return performance.now() - start;
        });
      }),
  });
  record({
    work: "Reopening a 1,000,000-row workspace, to its first rows on screen",
    unit: "ms",
    samples: times.reopen,
    beside: { what: "The engine's start alone", samples: times.engine },
    limit: 0.5,
    aim: 0.2,
  });
});
