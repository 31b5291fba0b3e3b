import type { Page } from "@playwright/test";
import type { Profile } from "../support/browser.ts";
import { makeXlsx } from "../support/xlsx.ts";
import { expect, test } from "./support/bench.ts";
import { openIdle, timeDrop, totalsOf } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { fileInPage, generated, ordersCsv, ordersXlsx } from "./support/files.ts";
import { untilIdle } from "./support/idle.ts";
import { orders, orderTotals } from "./support/orders.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const SHEETS = scaled(200);
const SHEET_ROWS = 100;

/** A workbook in which each sheet has other orders. */
function departments() {
  return generated(`${SHEETS}-sheets`, "departments.xlsx", (write) => {
    const all = [...orders(SHEETS * SHEET_ROWS)].map((each) => [
      ...[each.id, new Date(each.day), each.customer, each.product, each.status, each.units],
      ...[each.cents / 100, each.reference],
    ]);
    const header = ["id", "day", "customer", "product", "status", "units", "amount", "reference"];
    const rowsOf = (at: number) => [header, ...all.slice(at * SHEET_ROWS, (at + 1) * SHEET_ROWS)];
    write(makeXlsx(Array.from({ length: SHEETS }, (_, at) => ({ name: `department ${at}`, rows: rowsOf(at) }))));
  });
}

async function importAndVerify(profile: Profile, stack: boolean) {
  const { page } = profile;
  await openIdle(page);
  const file = await fileInPage(page, departments());
  const imported = await file.evaluate(async (file, stack) => {
    const start = performance.now();
    await window.whence.addFile(file, { stack });
    const ms = performance.now() - start;
    await window.whence.saved();
    return ms;
  }, stack);
  await untilIdle(page);
  const { verified, states } = await page.evaluate(async () => {
    const start = performance.now();
    const { results } = await window.whence.verify();
    return { verified: performance.now() - start, states: results.map(({ state }) => state) };
  });
  expect(states).toEqual(Array(stack ? 1 : SHEETS).fill("same"));
  await profile.discard();
  return { imported, verified };
}

for (const [what, stack] of [
  ["as 200 sources", false],
  ["stacked", true],
] as const) {
  test(`verifying 200 sheets, ${what}, beside importing them`, async ({ newProfile }) => {
    const { rounds } = await turnAbout(1, { rounds: async () => importAndVerify(await newProfile(), stack) });
    record({
      work: `Verifying 200 sheets of 100 rows, ${what}`,
      unit: "ms",
      samples: rounds.map(({ verified }) => verified),
      beside: { what: "Importing them", samples: rounds.map(({ imported }) => imported) },
      limit: 1.5,
    });
  });
}

/**
 * Opens the import screen, renames the first column and applies that. `opened` ends when the file's cells, the table's
 * rows and its columns are painted. `applied` starts once the whole file is read, and ends with the card's new rows.
 */
function useScreen(page: Page, rows: number, name: string) {
  return page.getByRole("button", { name: "Import settings of orders" }).evaluate(
    async (opener: HTMLElement, { rows, name }) => {
      const find = <T extends HTMLElement>(selector: string) => document.querySelector<T>(selector);
      const shows = (grid: string) => find(`${grid} [role=gridcell]`)?.textContent.trim();
      const table = `[role=grid][aria-rowcount="${rows + 1}"][aria-busy=false]`;
      async function since(start: number, isDone: () => unknown) {
        while (!isDone()) await new Promise(requestAnimationFrame);
        // A task that is queued in a frame runs once that frame is painted.
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      }

      let start = performance.now();
      opener.click();
      const field = () => find<HTMLInputElement>("input[aria-label^='Name of']");
      const opened = await since(
        start,
        () => shows("[aria-label^='Cells of']") && shows(`${table}[aria-label=Result]`) && field(),
      );
      const read = await since(start, () => !find(".import-screen [role=progressbar]"));

      start = performance.now();
      Object.assign(field()!, { value: name }).dispatchEvent(new Event("change", { bubbles: true }));
      await Promise.resolve();
      [...document.querySelectorAll("button")].find((button) => button.textContent.trim() === "Apply")!.click();
      const applied = await since(
        start,
        () => !find(".import-screen") && shows(table) && find(table)!.textContent.includes(name),
      );
      return { opened, read, applied };
    },
    { rows, name },
  );
}

async function importAndChange(profile: Profile, path: string, rows: number) {
  const { page } = profile;
  await openIdle(page);
  const imported = await timeDrop(page, path, rows);
  const straight = await useScreen(page, rows, "first_key");
  await page.evaluate(() => window.whence.saved());
  await page.reload();
  await page.evaluate(() => window.whence.ready);
  await untilIdle(page);
  const reloaded = await useScreen(page, rows, "second_key");
  expect(await totalsOf(page, "count(second_key), sum(amount)")).toEqual(orderTotals(rows));
  await profile.discard();
  return { imported, "straight after the import": straight, "after a reload": reloaded };
}

for (const [what, rows, fileOf] of [
  ["xlsx, 200,000 × 12", scaled(200_000), ordersXlsx],
  ["csv, 1,000,000 × 8", scaled(1_000_000), ordersCsv],
] as const) {
  test(`the import screen of ${what}, beside the import`, async ({ newProfile }) => {
    const path = fileOf(rows);
    const { rounds } = await turnAbout(1, { rounds: async () => importAndChange(await newProfile(), path, rows) });
    const beside = { what: "The import", samples: rounds.map(({ imported }) => imported) };
    for (const when of ["straight after the import", "after a reload"] as const) {
      for (const [step, work, limit] of [
        ["opened", "Opening the import screen", 0.3],
        ["read", "Until it has read the whole file", undefined],
        ["applied", "Applying a change there", 1],
      ] as const) {
        const samples = rounds.map((round) => round[when][step]);
        record({ work: `${work}: ${what}, ${when}`, unit: "ms", samples, beside, limit });
      }
    }
  });
}
