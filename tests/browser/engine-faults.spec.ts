import type { Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";
import { buildTest } from "../support/builds.ts";
import { Notebook } from "../support/notebook.ts";

const ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000)";

async function engineWorker(page: Page) {
  await page.evaluate(() => window.whence.rows("numbers", { offset: 200, limit: 1 }));
  for (const worker of page.workers()) if (await worker.evaluate(() => "endLife" in self)) return worker;
  throw new Error("The engine has no worker.");
}

test("an engine that runs out of memory, dies or will not stop costs one cell", async ({ page }) => {
  test.slow();
  const notebook = await Notebook.open(page);
  await page.evaluate(async () => {
    const rows = Array.from({ length: 500 }, (_, i) => i + 1).join("\n");
    await window.whence.addFile(new File([`n\n${rows}`], "numbers.csv"));
    await window.whence.setCell("dice", "SELECT random() AS r FROM numbers");
  });
  const lastThrow = () => page.evaluate(async () => (await window.whence.rows("dice", { offset: 499 })).rows);
  let round = 0;
  const runWith = (sql: string) =>
    page.evaluate(
      async ([sql, round]) => {
        await window.whence.setCell("bad", sql);
        await window.whence.setCell("total", `SELECT sum(n) + ${round} FROM numbers`);
        return window.whence.run();
      },
      [sql, ++round] as const,
    );
  const expectTheRestToStand = async () => {
    expect(await page.evaluate(async () => (await window.whence.rows("total")).rows)).toEqual([[`${125250 + round}`]]);
    expect(await lastThrow()).toEqual(thrown);
  };

  const first = await engineWorker(page);
  const replaced = first.waitForEvent("close", { timeout: 150_000 });
  const greedy = await runWith("SELECT list(repeat('x', 1000000) || range) FROM range(100000)");
  expect(greedy.failed).toEqual([{ name: "bad", message: expect.stringContaining("ran out of memory") }]);
  const thrown = await lastThrow();
  await replaced;
  await expectTheRestToStand();

  const deaths = [() => void setTimeout(() => reportError(new Error("trap"))), () => void setTimeout(() => close())];
  for (const die of deaths) {
    const worker = await engineWorker(page);
    const run = runWith(`${ENDLESS} AS t${round}`);
    await notebook.expectState("bad", "Running");
    await worker.evaluate(die).catch(() => undefined);
    expect((await run).failed).toEqual([{ name: "bad", message: expect.stringMatching(/stopped.*restarted/) }]);
    await expectTheRestToStand();
  }

  const stuck = await engineWorker(page);
  const run = runWith(ENDLESS);
  // From the middle of the statement on, it hears nothing.
  await stuck.evaluate(
    () =>
      new Promise<void>((resolve) =>
        addEventListener("message", ({ data }) => {
          if (data.type !== "POLL_PENDING_QUERY") return;
          self.onmessage = null;
          resolve();
        }),
      ),
  );
  await Promise.all([stuck.waitForEvent("close"), page.evaluate(() => window.whence.cancel())]);
  expect((await run).cancelled).toBe(true);
  expect((await runWith("SELECT 1")).failed).toEqual([]);
  await expectTheRestToStand();
});

buildTest("an engine that cannot start says so, and starts once its file is back", async ({ page, host, publish }) => {
  const build = publish();
  build.withhold("sw.js");
  const putBack = build.withhold(build.asset(/\.wasm$/));
  const notebook = await Notebook.open(page);
  await expect(notebook.errors).toContainText("The SQL engine could not start");
  expect(await page.evaluate(() => window.whence.ready.catch((error) => error.code))).toBe("engine-unavailable");

  await notebook.addCell("one", "SELECT 1");
  await notebook.runStale(1);
  await expect(notebook.card("one")).toContainText("could not start");
  expect(host.requests.filter((request) => request.endsWith(".wasm")).length).toBeLessThanOrEqual(6);
  putBack();
  await notebook.runStale();
  await notebook.expectRows("one", [["1"]]);
});
