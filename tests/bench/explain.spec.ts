import { expect, test } from "./support/bench.ts";
import { CHAIN, openChain } from "./support/chain.ts";
import { record } from "./support/figures.ts";
import { fileInPage, ordersCsv } from "./support/files.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const ROWS = scaled(1_000_000);

test("explaining a figure after its source is replaced, beside running its three cells", async ({ page }) => {
  await openChain(page, ROWS);
  const replaceAndRun = async (version: number) =>
    page.evaluate(
      async (file) => {
        await window.whence.replaceFile("orders", file);
        await window.whence.saved();
        const start = performance.now();
        const { id, ran } = await window.whence.run();
        const ms = performance.now() - start;
        await window.whence.saved();
        return { id, ran, ms };
      },
      await fileInPage(page, ordersCsv(ROWS, version)),
    );
  const runIds = [(await replaceAndRun(1)).id];

  async function run(round: number) {
    const { id, ran, ms } = await replaceAndRun(round + 2);
    expect(ran).toEqual(Object.keys(CHAIN));
    runIds.push(id);
    return ms;
  }

  async function explain(round: number) {
    const question = { cell: "summary", where: { segment: "large" }, column: "net", since: runIds[round] };
    const { ms, causes } = await page.evaluate(async (question) => {
      const start = performance.now();
      const { parts } = await window.whence.explainChange(question);
      return { ms: performance.now() - start, causes: parts.map(({ cause }) => cause) };
    }, question);
    expect(causes).toEqual(["rows-removed", "rows-edited", "rows-added"]);
    return ms;
  }

  const times = await turnAbout(3, { run, explain });
  const beside = { what: "Running its chain", samples: times.run };
  record({ work: "Explaining a change, 1,000,000 rows", unit: "ms", samples: times.explain, beside, limit: 5, aim: 3 });
});
