import { beforeEach, expect, test, vi } from "vitest";
import { buildTable } from "../../../src/engine/build-table.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { readRows } from "../../../src/engine/stored-table.ts";
import { interceptingDriver } from "../../support/engine.ts";

let intercept = (sql: string) => sql;
const engine = new Engine(interceptingDriver((sql) => intercept(sql)));
beforeEach(() => void (intercept = (sql) => sql));

const { signal } = new AbortController();
const build = (query: string) =>
  buildTable(engine, query, { tables: [], parameters: [], clock: "2026-08-01 09:00:00" }, signal);

test.each([0, 1, 2048, 2049, 4096, 10_000])("a query that can be cancelled gives all of its %i rows", async (count) => {
  const rows = await engine.query(`SELECT range, 'n' || range FROM range(${count})`, signal);
  expect(rows).toEqual(Array.from({ length: count }, (_, i) => [`${i}`, `n${i}`]));
});

test("a query that outlasts its first message gives all of its rows", async () => {
  const poll = await engine.withFiles(async ({ db }) => vi.spyOn(db, "pollPendingQuery"));
  const rows = await engine.query("SELECT count(*) FROM range(10_000_000) GROUP BY range % 5000", signal);
  expect(poll).toHaveBeenCalled();
  expect(rows).toEqual(Array.from({ length: 5000 }, () => ["2000"]));
});

test.each([
  [1, 0],
  [5, 3000],
  [2100, 2],
])("a result of %i columns and %i rows has its names in order, and its count", async (width, length) => {
  const names = Array.from({ length: width }, (_, i) => `n${width - i}`);
  const built = await build(`SELECT ${names.map((name, i) => `${i} AS ${name}`).join(", ")} FROM range(${length})`);
  expect(built).toMatchObject({ columns: names.map((name) => ({ name, type: "INTEGER" })), rowCount: length });
  const rows = await readRows(engine, built.table, width, { offset: 0, limit: 1 });
  expect(rows).toEqual(length > 0 ? [names.map((_, i) => `${i}`)] : []);
});

test("a result that could not be stored is not taken for a table that the query lacks", async () => {
  await expect(build("FROM data")).rejects.toMatchObject({ code: "unknown-table", missingTable: "data", offset: 5 });
  intercept = (sql) => sql.replace(/^CREATE TABLE \S+ AS /, "");
  await expect(build("SELECT 1")).rejects.toMatchObject({ code: "out-of-memory", missingTable: undefined });
});

test("quick queries leave the optimizer on for all others, and outlast a restart", async () => {
  const sql = "EXPLAIN SELECT 1 FROM range(3) WHERE false";
  for (let life = 0; life < 2; life++) {
    expect(String(await engine.quickQuery(sql))).not.toContain("EMPTY_RESULT");
    expect(String(await engine.query(sql))).toContain("EMPTY_RESULT");
    engine.stop();
  }
});
