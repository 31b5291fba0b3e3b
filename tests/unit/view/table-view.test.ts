import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { pastedRange } from "../../../src/features/sources/pasted-range.ts";
import { copyArea } from "../../../src/features/tables/view/clipboard.ts";
import {
  AS_STORED,
  fittedTo,
  type FilterCondition,
  type ViewSettings,
} from "../../../src/features/tables/view/settings.ts";
import { TableView } from "../../../src/features/tables/view/table-view.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

const { signal } = new AbortController();
const area = (rows: [number, number], columns: [number, number]) => ({
  rows: { start: rows[0], end: rows[1] },
  columns: { start: columns[0], end: columns[1] },
});

async function tableOf(sql: string) {
  const session = await openSession();
  setCells(session, { t: sql });
  await runStale(session);
  const viewable = viewableNode(session.snapshot, idOf(session, "t"));
  function view(settings: Partial<ViewSettings> = {}) {
    const made = new TableView(session.snapshot, viewable, { ...AS_STORED, ...settings });
    onTestFinished(() => made.close());
    return made;
  }
  const firsts = async (settings: Partial<ViewSettings>) => (await view(settings).read(0, 100)).rows.map(([v]) => v);
  const where = (condition: FilterCondition, column = "v") => firsts({ filters: [{ column, condition }] });
  return { session, view, firsts, where };
}

const equals = (text: string): FilterCondition => ({ kind: "equals", text });
const range = (from: string, to: string): FilterCondition => ({ kind: "range", from, to });

test("a sort is by the typed value, stable both ways, with NULL last, and leaves the table alone", async () => {
  const { session, view, firsts } = await tableOf(
    "FROM (VALUES ('a', 10), ('Z', NULL), ('é', 9), ('B', 10), ('f', 9)) t(rowid, v)",
  );
  const before = await rowsOf(session, "t");
  expect(await firsts({ sort: { column: "v", descending: false } })).toEqual(["é", "f", "a", "B", "Z"]);
  expect(await firsts({ sort: { column: "v", descending: true } })).toEqual(["a", "B", "é", "f", "Z"]);
  expect(await firsts({ sort: { column: "rowid", descending: false } })).toEqual(["a", "B", "é", "f", "Z"]);
  expect(await view({ sort: { column: "v", descending: false } }).storedIndex(1)).toBe(4);
  expect(await rowsOf(session, "t")).toEqual(before);
});

test("a bound is compared exactly, never rounded to the column's type", async () => {
  const { where } = await tableOf("SELECT (range / 100)::DECIMAL(3,2) AS v FROM range(-20, 21)");
  const thousandths = fc.oneof(fc.integer({ min: -250, max: 250 }), fc.constantFrom(-99_000, 99_000));
  await fc.assert(
    fc.asyncProperty(thousandths, thousandths, async (from, to) => {
      const all = Array.from({ length: 41 }, (_, i) => (i - 20) * 10);
      const expected = all.filter((n) => n >= from && n <= to).map((n) => (n / 1000).toFixed(2));
      expect(await where(range(String(from / 1000), String(to / 1000)))).toEqual(expected);
    }),
    { seed: 5, numRuns: 30 },
  );
  expect(await where(equals("0.105"))).toEqual([]);
  expect(await where(equals(".1"))).toEqual(["0.10"]);
});

test("each type is filtered as itself, and a value that does not fit is explained", async () => {
  const { where, firsts } = await tableOf(`FROM (VALUES
    (9007199254740993, DATE '2026-01-31', TIMESTAMP '2026-01-31 18:00', 0.1::FLOAT, true, [1, 2]),
    (9007199254740992, DATE '2026-02-01', TIMESTAMP '2026-02-01 00:00', 'nan'::FLOAT, false, [3])) t(v, d, ts, f, b, l)`);
  const first = ["9007199254740993"];
  expect(await where(equals("9,007,199,254,740,993"))).toEqual(first);
  expect(await firsts({ find: "740,993" })).toEqual(first);
  expect(await where(range("", "2026-1-31"), "d")).toEqual(first);
  expect(await where(range("", "2026-01-31"), "ts")).toEqual(first);
  expect(await where(range("", "2026-01-31 17:00"), "ts")).toEqual([]);
  expect(await where(equals("0.1"), "f")).toEqual(first);
  expect(await where(range("0", ""), "f")).toEqual(first);
  expect(await where(equals("true"), "b")).toEqual(first);
  expect(await where(equals("[1, 2]"), "l")).toEqual(first);
  await expect(where(equals("1,5"))).rejects.toThrow("“1,5” does not fit v, which holds whole numbers. Enter a number");
  for (const text of ["01/02/03", "2026-02-30"]) await expect(where(equals(text), "d")).rejects.toThrow("Enter a date");
});

test("a person's text is only text, and NULL is apart from empty text", async () => {
  const { where, firsts } = await tableOf(`FROM (VALUES ('O''Neil'), ('50%'), ('a_b'), (''), (NULL), ('NULL')) t(v)`);
  expect(await firsts({ find: "o'n" })).toEqual(["O'Neil"]);
  expect(await firsts({ find: "' OR true --" })).toEqual([]);
  expect(await where({ kind: "contains", text: "%" })).toEqual(["50%"]);
  expect(await where({ kind: "empty" })).toEqual(["", null]);
  expect(await where({ kind: "filled" })).toHaveLength(4);
  expect(await where({ kind: "one-of", values: [null, "a_b"] })).toEqual(["a_b", null]);
});

test("the scratch table comes back after a restart, and goes on closing or cancelling", async () => {
  const { session, view } = await tableOf("SELECT range AS v FROM range(300000)");
  const { engine } = session.host;
  const scratch = () => engine.query("SELECT count(*) FROM duckdb_columns() WHERE column_name = 'stored'");
  const sort = { column: "v", descending: true };
  const sorted = view({ sort });
  expect((await sorted.read(0, 1)).rows).toEqual([["299999"]]);
  await session.saver.saved();
  engine.stop();
  expect((await sorted.read(299_999, 100)).rows).toEqual([["0"]]);
  expect(await scratch()).toEqual([["1"]]);
  await sorted.close();
  expect(await scratch()).toEqual([["0"]]);

  const cancelled = view({ sort, find: "1" });
  const counting = cancelled.countRows().catch((error) => error.code);
  await engine.query("SELECT 1");
  await cancelled.close();
  expect(await counting).toBe("cancelled");
  expect(await scratch()).toEqual([["0"]]);
});

test("settings keep to the columns that remain", () => {
  const filters = ["a", "b"].map((column) => ({ column, condition: equals("1") }));
  const settings = { sort: { column: "b", descending: true }, filters, find: "x" };
  expect(fittedTo(settings, [{ name: "a", type: "DATE" }])).toEqual({ filters: [filters[0]], find: "x" });
});

test("totals are exact across types, follow the view, and own up to floating point", async () => {
  const { view } = await tableOf(`FROM (VALUES (9007199254740993::UHUGEINT, 0.10, 'a', 0.1::DOUBLE),
    (1, -0.35, NULL, 0.2), (2, NULL, '', NULL)) t(v, money, note, ratio)`);
  expect(await view().totals(area([0, 3], [0, 3]), signal)).toEqual({
    count: 7,
    sum: "9007199254740995.75",
    isExact: true,
  });
  const sorted = view({ sort: { column: "v", descending: false } });
  expect(await sorted.totals(area([0, 2], [1, 2]), signal)).toEqual({ count: 1, sum: "-0.35", isExact: true });
  expect((await sorted.totals(area([0, 3], [2, 3]), signal)).sum).toBeUndefined();
  expect(await sorted.totals(area([0, 3], [3, 4]), signal)).toEqual({ count: 2, sum: "0.3", isExact: false });
});

test("a sum too large to hold is refused", async () => {
  const { view } = await tableOf(`SELECT '${"9".repeat(38)}'::DECIMAL(38,0) AS v FROM range(4)`);
  await expect(view().totals(area([0, 4], [0, 1]), signal)).rejects.toThrow("too large");
});

test("a profile has counts, a range, and a histogram or top values", async () => {
  const { view } = await tableOf(`SELECT range AS n, ['b', 'b', 'a', '', NULL][range % 5 + 1] AS s,
    DATE '2026-01-01' + range::INT AS d FROM range(100)`);
  const histogram = Array(20).fill(5);
  expect(await view().profile(0, signal)).toMatchObject({ distinct: 100, least: "0", most: "99", histogram });
  expect(await view().profile(2, signal)).toMatchObject({ most: "2026-04-10", histogram });
  const { top, ...counts } = await view().profile(1, signal);
  expect(counts).toEqual({ nulls: 20, emptyTexts: 20, distinct: 3, least: "a", most: "b" });
  expect(top.map(({ value, count }) => [value, count])).toEqual([
    ["b", 40],
    ["a", 20],
    ["", 20],
    [null, 20],
  ]);
});

test("every type can be sorted, searched, filtered to a value, added up and profiled", async () => {
  const { view } =
    await tableOf(`SELECT a::HUGEINT, a::UTINYINT, a::DOUBLE / (a - 1) AS x, uuid(), 'x'::BLOB, {k: a}, MAP {a: 1},
    to_days(a::INT), TIME '10:00' + to_hours(a), make_timestamp(a)::TIMESTAMPTZ, make_timestamp(a)::TIMESTAMP_NS,
    'p'::ENUM('p', 'q'), NULL AS nothing, 'Ab' COLLATE NOCASE FROM range(12) r(a)`);
  for (const [i, { name: column }] of view().stored.columns.entries()) {
    const sorted = view({ sort: { column, descending: false }, find: "P" });
    const [[value]] = await sorted.values(area([3, 4], [i, i + 1]));
    for (const condition of value === null ? [] : [equals(value), { kind: "one-of" as const, values: [value] }]) {
      expect(await view({ filters: [{ column, condition }] }).countRows(), column).toBeGreaterThan(0);
    }
    expect((await sorted.profile(i, signal)).nulls, column).toBe(
      12 - (await sorted.totals(area([0, 12], [i, i + 1]), signal)).count,
    );
  }
});

test("a copy keeps cells apart, text as text and numbers as numbers", async () => {
  const { view } = await tableOf(`FROM (VALUES ('=1+1', -1234.50, 12345678901234567), ('007', NULL, 1),
    (e'a\\t"b"\\n<i>', 1, 2)) t("+name", v, big)`);
  const { text, html } = await copyArea(view(), area([0, 3], [0, 3]), true);
  expect(text).toBe(`'+name\tv\tbig\r\n'=1+1\t-1234.50\t12345678901234567\r\n007\t\t1\r\n"a\t""b""\n<i>"\t1.00\t2`);
  const asText = [...html.matchAll(/<td style="mso-number-format:'\\@'[^>]*>(.*?)<\/td>/g)].map(([, cell]) => cell);
  expect(asText.slice(3, 6)).toEqual(["=1+1", "12345678901234567", "007"]);
  expect(html).toContain('<td x:num="-1234.50" sdval="-1234.50" sdnum="1033;">-1234.50</td>');
  expect(html).not.toContain("<i>");
});

test.each([true, false])("a copy pastes back unchanged (with names: %s)", async (withNames) => {
  const { session, view } = await tableOf(`FROM (VALUES
    ('1', '=1+1', 1.250, 12345678901234567, DATE '2026-01-02', true),
    ('2', e' a\\t"b"\\r\\n<i>&amp;  ', 2.500, NULL, NULL, false),
    (NULL, NULL, NULL, NULL, NULL, NULL),
    ('3', '', -1.000, 1, DATE '2026-02-01', NULL),
    ('4', 'Total', 2.750, 2, NULL, NULL)) t(code, "+note", v, big, day, paid)`);
  const { text, html } = await copyArea(view(), area([0, 5], [0, 6]), withNames);
  await addFile(session, pastedRange(text, html)!, { name: "back" });
  expect(await rowsOf(session, "back")).toEqual(await rowsOf(session, "t"));
  const [code, note] = viewableNode(session.snapshot, idOf(session, "back")).info.columns;
  expect([code.type, note.name === "+note"]).toEqual(["VARCHAR", withNames]);
});

test("a copy that would be cut is refused", async () => {
  const { view } = await tableOf("SELECT repeat('x', if(range = 0, 32768, 1)) AS v FROM range(100001)");
  await expect(copyArea(view(), area([0, 100_001], [0, 1]), false)).rejects.toThrow("100,001 values");
  await expect(copyArea(view(), area([0, 1], [0, 1]), false)).rejects.toThrow("32,767 characters");
  expect((await copyArea(view(), area([1, 100_001], [0, 1]), false)).text.split("\r\n")).toHaveLength(100_000);
});
