import { expect, test } from "vitest";
import { catalogFor, learn } from "../../../src/features/assist/catalog.ts";
import { checkText, checkWithEngine } from "../../../src/features/assist/check.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { named } from "../../../src/sql/assist/catalog.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openSession } from "../../support/session.ts";

const marks = (sql, problems) => problems?.map(({ start, end, fixes }) => [sql.slice(start, end), ...fixes]);

async function workspace() {
  const session = await openSession();
  await buildChain(session);
  setCells(session, {
    northern: "SELECT region, amount AS net FROM invoices",
    wide: "PIVOT invoices ON region USING sum(amount)",
    blank: "SELECT NULL AS nothing_yet",
    broken: "SELECT missing FROM invoices",
  });
  return session;
}

test.each([
  ["SELECT amuont FROM invoices", [["amuont", "amount"]]],
  ["SELECT 'é€😀',\n i.regoin FROM invoices i", [["regoin", "region"]]],
  ["SELECT invoces.region FROM invoices", [["invoces", "invoices"]]],
  ["SELECT * EXCLUDE (regon) FROM invoices", [["regon", "region"]]],
  ["SELECT region FROM invoices GROUP BY regon", [["regon", "region"]]],
  ["SELECT strftme(now(), '%Y')", [["strftme", "strftime"]]],
  ["SELECT 1, region, sum(amount) FROM invoices", [["region"]]],
  ["SELECT net FROM northern", []],
  ["SELECT amount FROM northern", [["amount"]]],
  ["SELECT nothing_yet + 1 FROM blank", []],
  ["SUMMARIZE invoices", []],
  ["DESCRIBE invoices;", []],
  ["SELECT sum(hash(i)) FROM range(1000000000000) t(i)", []],
  ["SELECT north FROM wide", undefined],
  ["SELECT north FROM (PIVOT invoices ON region USING sum(amount))", undefined],
  ["SELECT anything FROM broken", undefined],
  ["FROM query_table('inv' || 'oices')", undefined],
])("the engine's verdict on %j is %j", async (sql, faults) => {
  expect(marks(sql, await checkWithEngine((await workspace()).snapshot, sql))).toEqual(faults);
});

test("the engine is left alone during a task", async () => {
  const session = await workspace();
  const verdict = session.work({ kind: "run", label: "" }, () => checkWithEngine(session.snapshot, "SELECT nope"));
  expect(await verdict).toBeUndefined();
});

test("the catalog learns functions, and the columns of a cell that has not run", async () => {
  const session = await workspace();
  await learn(session.snapshot, "SELECT FROM northern WHERE");
  const { tables, functions } = catalogFor(session.snapshot);
  expect(named(tables, "northern")?.columns?.map(({ name }) => name)).toEqual(["region", "net"]);
  expect(named(functions, "upper")?.signatures).toEqual(["upper(string) → VARCHAR"]);
  expect(named(functions, "row_number")).toBeDefined();
  expect(named(functions, "read_csv")).toBeUndefined();
});

test("a run's failure is marked only while the text is as it ran", async () => {
  const session = await openSession();
  await buildChain(session);
  const sql = "SELECT 1, CAST(region AS INTEGER) FROM invoices";
  setCells(session, { cast_it: "SELECT nope" });
  await runStale(session);
  setCells(session, { cast_it: sql });
  await runStale(session);
  const id = idOf(session, "cast_it");
  expect(marks(sql, checkText(session.snapshot, sql, id))).toEqual([["CAST"]]);
  setCells(session, { cast_it: `   ${sql}` });
  expect(checkText(session.snapshot, `   ${sql}`, id)).toEqual([]);
});
