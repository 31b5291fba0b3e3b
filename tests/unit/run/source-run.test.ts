import { expect, test } from "vitest";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { readPage } from "../../../src/core/rows.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { parameterValue } from "../../../src/model/parameter.ts";
import { buildChain, setCells, statesOf, statusByName } from "../../support/cells.ts";
import { idOf, openSession, reopen, rowsOf, testHost } from "../../support/session.ts";

const ENDLESS = "SELECT count(*) AS n FROM range(1000000000000) t(i) WHERE hash(i) = 1";

function untilRunning(session) {
  return expect.poll(() => session.state.value.task?.running).toBeDefined();
}

test("cells run inputs first, and each execution is recorded", async () => {
  const session = await openSession();
  expect((await buildChain(session)).ran).toEqual(["northern", "total"]);
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
  const [northern, total] = session.state.value.runs[0].cells;
  expect(northern.outcome).toMatchObject({ kind: "succeeded", table: { rowCount: 2 } });
  expect(total.inputs).toEqual([{ node: northern.node, name: "northern", version: northern.outcome["table"].version }]);
  expect((await runStale(session)).ran).toEqual([]);
});

test("a stale cell says why", async () => {
  const session = await openSession();
  await buildChain(session);
  setCells(session, { northern: "FROM invoices", unrun: "SELECT 1" });
  const whyOf = (name) => statusByName(session, name)["why"];
  expect(["northern", "total", "unrun"].map(whyOf)).toEqual(["edited", "upstream-stale", "never-run"]);
  await runStale(session, { target: idOf(session, "northern") });
  expect(statusByName(session, "total")).toMatchObject({ why: "input-changed", reason: "northern has changed." });
  session.edit({ kind: "remove", node: idOf(session, "northern") });
  expect(whyOf("total")).toBe("input-gone");
  expect((await runStale(session)).failed).toEqual([
    { name: "total", message: "There is no source or cell called northern." },
  ]);
});

test("a failure keeps the last result, blocks what is below, and heals when the edit is undone", async () => {
  const session = await openSession();
  await buildChain(session);
  const sql = "SELECT 1,\n  amuont FROM invoices";
  setCells(session, { northern: sql, aside: "SELECT 1" });
  expect(await runStale(session)).toMatchObject({ ran: ["aside"], failed: [{ name: "northern" }], blocked: ["total"] });
  expect(session.state.value.outcomes[idOf(session, "northern")].failure?.offset).toBe(sql.indexOf("amuont"));
  expect(await rowsOf(session, "northern")).toHaveLength(2);
  setCells(session, { northern: "FROM invoices WHERE region = 'north' -- back again" });
  expect(new Set(Object.values(statesOf(session)))).toEqual(new Set(["fresh"]));
});

test("a cycle fails its members and blocks only what is below", async () => {
  const session = await openSession();
  setCells(session, { a: "FROM b", b: "FROM a", below: "FROM b", self: "FROM self", free: "SELECT 1" });
  await runStale(session);
  expect(statesOf(session)).toEqual({ a: "failed", b: "failed", below: "blocked", self: "failed", free: "fresh" });
});

test.each([
  ["zero and minus zero", "SELECT 0.0::DOUBLE AS x", "SELECT -(0.0::DOUBLE) AS x"],
  ["a month and thirty days", "SELECT INTERVAL 1 MONTH AS x", "SELECT INTERVAL 30 DAY AS x"],
  ["NULL and empty text", "SELECT NULL::VARCHAR AS x", "SELECT '' AS x"],
  ["row order", "FROM (VALUES (1), (2)) t(x)", "FROM (VALUES (2), (1)) t(x)"],
  ["a type", "SELECT 1::INTEGER AS x", "SELECT 1::BIGINT AS x"],
  ["a collation that comes", "SELECT 'a' AS x", "SELECT 'a' COLLATE NOCASE AS x"],
  ["a collation that goes", "SELECT 'a' COLLATE NOCASE AS x", "SELECT 'a' AS x"],
  ["a struct's field", "SELECT {n: [1, NULL]} AS x", "SELECT {n: [1, 2]} AS x"],
])("a change of %s reaches the cells below", async (_, before, after) => {
  const session = await openSession();
  setCells(session, { above: before, below: "FROM above" });
  await runStale(session);
  setCells(session, { above: after });
  expect((await runStale(session)).ran).toEqual(["above", "below"]);
});

test.each([
  ["a number", "i + (i = 29999)::INTEGER AS n, 'x' || i AS t", ["above", "below"]],
  ["a text", "i AS n, 'x' || least(i, 29998) AS t", ["above", "below"]],
  ["nothing", "i + 0 AS n, 'x' || i AS t", ["above"]],
])("a long result is compared to its last row, where %s differs", async (_, changed, ran) => {
  const session = await openSession();
  setCells(session, { above: "SELECT i AS n, 'x' || i AS t FROM range(30000) r(i)", below: "FROM above" });
  await runStale(session);
  setCells(session, { above: `SELECT ${changed} FROM range(30000) r(i)` });
  expect((await runStale(session)).ran).toEqual(ran);
});

test("the same output stops a run early, also against a stored result", async () => {
  let session = await openSession();
  await buildChain(session);
  session = await reopen(session);
  setCells(session, { northern: "FROM invoices WHERE region <> 'south'" });
  expect((await runStale(session)).ran).toEqual(["northern"]);
  expect(statesOf(session).total).toBe("fresh");
});

test("a run starts without the tables of deleted cells, and ends without those that it replaced", async () => {
  const session = await openSession();
  setCells(session, { gone: "SELECT 1 AS n", kept: "SELECT 1 AS n" });
  await runStale(session);
  const versions = Object.values(session.state.value.outcomes).map(({ result }) => result!.table.version);
  const held = () => versions.map((version) => session.tables.find(version) !== undefined);
  session.edit({ kind: "remove", node: idOf(session, "gone") });
  setCells(session, { kept: "SELECT 2 AS n" });
  let heldAtFirstCell: boolean[] | undefined;
  session.state.subscribe(({ task }) => task?.running && (heldAtFirstCell ??= held()));
  await runStale(session);
  expect([heldAtFirstCell, held()]).toEqual([
    [false, true],
    [false, false],
  ]);
});

test("columns keep their names, whatever they are called", async () => {
  const session = await openSession();
  setCells(session, { odd: `SELECT 7 AS rowid, 8 AS c0, 9 AS "C1", 10 AS "a""b"`, copy: "FROM odd" });
  await runStale(session);
  const page = await readPage(session.snapshot, idOf(session, "copy"), 0, 10);
  expect(page.columns.map(({ name }) => name)).toEqual(["rowid", "c0", "C1", 'a"b']);
  expect(page.rows).toEqual([["7", "8", "9", "10"]]);
});

test.each([3, 30_000])("a result of %i rows keeps its types, order and collation for the cells below", async (rows) => {
  const session = await openSession();
  const values = `${rows} - i AS n, 'A' COLLATE NOCASE AS word, 'x'::ENUM('x', 'y') AS e, {a: [1.50]} AS s, NULL AS none`;
  setCells(session, { above: `SELECT ${values} FROM range(${rows}) r(i)`, below: "FROM above WHERE word = 'a'" });
  await runStale(session);
  const page = await readPage(session.snapshot, idOf(session, "below"), 0, 2);
  const types = ["BIGINT", "VARCHAR", "ENUM('x', 'y')", "STRUCT(a DECIMAL(3,2)[])", "INTEGER"];
  expect(page.columns.map(({ type }) => type)).toEqual(types);
  expect(page.rows).toEqual([rows, rows - 1].map((n) => [`${n}`, "A", "x", "{'a': [1.50]}", null]));
});

test("a table that only the engine sees becomes an input, and is built first", async () => {
  const session = await openSession();
  setCells(session, { hidden: "FROM query_table('ba' || 'se')", base: "SELECT 1 AS n" });
  expect((await runStale(session, { target: idOf(session, "hidden") })).ran).toEqual(["base", "hidden"]);
  setCells(session, { base: "SELECT 2 AS n" });
  await runStale(session);
  expect(await rowsOf(session, "hidden")).toEqual([["2"]]);
});

test("a parameter makes its readers stale, and an unknown one is an error", async () => {
  const session = await openSession();
  setCells(session, { taxed: "SELECT 100 * getvariable('rate') AS tax" });
  expect((await runStale(session)).failed[0].message).toBe("There is no parameter called rate.");
  for (const [rate, tax] of [
    ["0.07", "7.00"],
    ["-0.19", "-19.00"],
  ]) {
    setParameter(session, "rate", parameterValue("number", rate));
    expect(statesOf(session).taxed).toBe("stale");
    await runStale(session);
    expect(await rowsOf(session, "taxed")).toEqual([[tax]]);
  }
});

test("the clock is the run's start in local time, and a new date makes its readers stale", async () => {
  let now = new Date(2031, 2, 4, 23, 30);
  const session = await openSession(testHost({ now: () => now }));
  setCells(session, {
    clock: "SELECT current_date, today(), now(), current_timestamp, localtime, age(DATE '2031-01-01')",
    timeless: "SELECT age(DATE '2031-01-01', DATE '2030-01-01')",
  });
  await runStale(session);
  const stamp = "2031-03-04 23:30:00";
  expect(await rowsOf(session, "clock")).toEqual([
    ["2031-03-04", "2031-03-04", stamp, stamp, "23:30:00", "2 months 3 days"],
  ]);
  now = new Date(2031, 2, 5, 0, 1);
  session.tick();
  expect(statesOf(session)).toEqual({ clock: "stale", timeless: "fresh" });
});

test.each([
  ["DROP TABLE invoices", /quer/i],
  ["SELECT 1; SELECT 2", /one query|semicolon/i],
  ["SELECT year(TIMESTAMPTZ '2030-01-01')", /icu.*TIMESTAMP/s],
  ["SELECT json_extract('{}', 'a')", /json extension/],
  ["SELECT 1 FORM invoices", /^syntax error at or near "invoices"$/],
  ["SELECT 1 WHERE", /^The query ends before it is complete/],
  ["SELECT (1, 2) AS pair", /Remove the brackets/],
  ["SELECT to_timestamp(0)::DATE", /icu.*TIMESTAMP/s],
  ["FROM 'invoices.csv'", /no source or cell called invoices.csv/],
])("%s fails with a plain message", async (sql, message) => {
  const session = await openSession();
  setCells(session, { subject: sql });
  expect((await runStale(session)).failed[0].message).toMatch(message);
});

test("a cancelled run keeps what had finished, and rows can be read while it goes", async () => {
  const session = await openSession();
  await buildChain(session);
  setCells(session, { total: ENDLESS });
  const running = runStale(session);
  await untilRunning(session);
  expect(await rowsOf(session, "northern")).toHaveLength(2);
  await session.cancel();
  expect(await running).toMatchObject({ ran: [], failed: [], cancelled: true });
  expect(statesOf(session).total).toBe("stale");
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
});

test("an edit made during a run is not taken for fresh", async () => {
  const session = await openSession();
  setCells(session, { subject: "SELECT 1 AS n" });
  const stop = session.state.subscribe(({ task }) => {
    if (task?.running) queueMicrotask(() => (stop(), setCells(session, { subject: "SELECT 2 AS n" })));
  });
  await runStale(session);
  expect([statesOf(session).subject, await rowsOf(session, "subject")]).toEqual(["stale", [["1"]]]);
});

test("when the engine dies, that cell fails and the rest is built again", async () => {
  const session = await openSession();
  await buildChain(session);
  setCells(session, { endless: ENDLESS, after: "SELECT total * 2 FROM total" });
  const running = runStale(session);
  await untilRunning(session);
  session.host.engine.stop("a test ended it");
  expect(await running).toMatchObject({
    ran: ["after"],
    failed: [{ name: "endless", message: expect.stringMatching(/engine stopped/) }],
  });
  expect(await rowsOf(session, "after")).toEqual([["201.50"]]);
});

test("a rename reaches tables and parameters, and makes nothing stale", async () => {
  const session = await openSession();
  await buildChain(session);
  setParameter(session, "rate", parameterValue("number", "2"));
  setCells(session, { total: "SELECT sum(northern.amount), 1 * getvariable('rate') AS rate FROM northern" });
  await runStale(session);
  const before = await readPage(session.snapshot, idOf(session, "total"), 0, 1);
  session.edit({ kind: "rename", node: idOf(session, "northern"), name: "01 north" });
  session.edit({ kind: "rename", node: idOf(session, "rate"), name: "it's" });
  expect(new Set(Object.values(statesOf(session)))).toEqual(new Set(["fresh"]));
  expect((await runStale(session, { target: idOf(session, "total"), force: true })).ran).toEqual(["total"]);
  expect(await readPage(session.snapshot, idOf(session, "total"), 0, 1)).toEqual(before);
  expect(() => session.edit({ kind: "rename", node: idOf(session, "total"), name: "pg_type" })).toThrow(/DuckDB keeps/);
});
