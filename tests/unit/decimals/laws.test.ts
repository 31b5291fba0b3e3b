import fc from "fast-check";
import { expect, test } from "vitest";
import { QueryError } from "../../../src/engine/errors.ts";
import { buildTable } from "../../../src/engine/build-table.ts";
import type { Scope } from "../../../src/engine/scope.ts";
import { dropTableSql, readRows } from "../../../src/engine/stored-table.ts";
import { mayRound } from "../../../src/sql/decimals/may-round.ts";
import { testHost } from "../../support/session.ts";

/** The oracle counts in units far finer than any DECIMAL. */
const PLACES = 120;
const ONE = 10n ** BigInt(PLACES);
function units(text: string): bigint {
  const [whole, fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0"));
}
const ordered = (values: bigint[]) => values.toSorted((a, b) => (a < b ? -1 : a > b ? 1 : 0));
const total = (values: bigint[]) => values.reduce((a, b) => a + b, 0n);

const COLUMNS = [
  { name: "whole", type: "BIGINT", values: ["3", "10", "-7"] },
  { name: "tenths", type: "DECIMAL(18,1)", values: ["10.5", "20.0", "-0.3"] },
  { name: "cents", type: "DECIMAL(18,2)", values: ["10.54", "20.00", "-0.26"] },
  { name: "rate", type: "DECIMAL(19,4)", values: ["0.0125", "10.5001", "-0.2999"] },
  { name: "wide", type: "DECIMAL(38,1)", values: ["10.5", "0.1", "30.2"] },
];

interface Term {
  sql: string;
  of(v: bigint): bigint;
}
/** A query with one column, v. */
interface Rows {
  sql: string;
  values: bigint[];
}

const pair = (sql: (a: string, b: string) => string, of: (a: bigint, b: bigint) => bigint) => (a: Term, b: Term) => ({
  sql: sql(a.sql, b.sql),
  of: (v: bigint) => of(a.of(v), b.of(v)),
});
const TERMS = [
  pair(
    (a, b) => `(${a} + ${b})`,
    (a, b) => a + b,
  ),
  pair(
    (a, b) => `(${a} * ${b})`,
    (a, b) => (a * b) / ONE,
  ),
  pair(
    (a, b) => `coalesce(${a}, ${b})`,
    (a) => a,
  ),
  pair(
    (a, b) => `greatest(${a}, ${b})`,
    (a, b) => (a > b ? a : b),
  ),
  pair(
    (a, b) => `least(${a}, ${b}, 99)`,
    (a, b) => ordered([a, b, 99n * ONE])[0],
  ),
  pair(
    (a, b) => `CASE WHEN ${a} < ${b} THEN ${b} ELSE ${a} END`,
    (a, b) => (a < b ? b : a),
  ),
  pair(
    (a, b) => `if(${a} IN [${b}], 0, ${b})`,
    (a, b) => (a === b ? 0n : b),
  ),
  pair(
    (a, b) => `[${a}, ${b}][2]`,
    (_, b) => b,
  ),
  pair(
    (a, b) => `list_append([${a}], ${b})[1]`,
    (a) => a,
  ),
  pair(
    (a, b) => `([{x: ${a}}, {x: ${b}}][2]).x`,
    (_, b) => b,
  ),
];

const distinct = (values: bigint[]) => [...new Set(values)];
const sumOf = ({ sql, values }: Rows): Rows => ({
  sql: `SELECT coalesce(sum(v), 0) AS v FROM (${sql})`,
  values: [total(values)],
});
const COMBINED: ((a: Rows, b: Rows) => Rows)[] = [
  (a, b) => ({ sql: `(${a.sql}) UNION ALL (${b.sql})`, values: [...a.values, ...b.values] }),
  (a, b) => ({
    sql: `${a.sql.startsWith("SELECT") ? a.sql : `(${a.sql})`} UNION BY NAME (${b.sql})`,
    values: distinct([...a.values, ...b.values]),
  }),
  (a, b) => ({ sql: `(${a.sql}) EXCEPT (${b.sql})`, values: distinct(a.values).filter((v) => !b.values.includes(v)) }),
  (a, b) => ({
    sql: `FROM (${a.sql}) WHERE v NOT IN (${b.sql})`,
    values: a.values.filter((v) => !b.values.includes(v)),
  }),
  (a, b) => ({
    sql: `WITH a AS (${a.sql}) SELECT DISTINCT v FROM a FULL JOIN (${b.sql}) b USING (v)`,
    values: distinct([...a.values, ...b.values]),
  }),
  (a, b) => ({
    sql: `FROM (UNPIVOT (SELECT (${sumOf(a).sql}) AS a, (${sumOf(b).sql}) AS b) ON a, b) SELECT value AS v`,
    values: [total(a.values), total(b.values)],
  }),
  (a, b) => ({
    sql: `FROM (VALUES ((${sumOf(a).sql})), ((${sumOf(b).sql}))) u(v)`,
    values: [total(a.values), total(b.values)],
  }),
];

function medianOf({ sql, values }: Rows): Rows {
  const sorted = ordered(values);
  const middle = (sorted.length - 1) / 2;
  return {
    sql: `FROM (${sql}) SELECT median(v) AS v HAVING count(*) > 0`,
    values: sorted.length > 0 ? [(sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2n] : [],
  };
}

const column = fc.constantFrom(...COLUMNS).map(({ name, values }) => ({
  sql: `FROM t SELECT ${name} AS v`,
  values: values.map(units),
}));
const leaf: fc.Arbitrary<Term> = fc.oneof(
  fc.constant({ sql: "v", of: (v: bigint) => v }),
  fc.constantFrom("0", "0.0", "49.99", "10.54", "0.125").map((sql) => ({ sql, of: () => units(sql) })),
  column.map(sumOf).map(({ sql, values }) => ({ sql: `(${sql})`, of: () => values[0] })),
);
const term = (depth: number): fc.Arbitrary<Term> =>
  depth === 0
    ? leaf
    : fc.oneof(leaf, {
        weight: 3,
        arbitrary: fc
          .tuple(fc.constantFrom(...TERMS), term(depth - 1), term(depth - 1))
          .map(([make, a, b]) => make(a, b)),
      });
function rows(depth: number): fc.Arbitrary<Rows> {
  if (depth === 0) return fc.oneof(column, column.map(sumOf));
  const inner = rows(depth - 1);
  return fc.oneof(
    inner.map(sumOf),
    inner.map(medianOf),
    {
      weight: 3,
      arbitrary: fc
        .tuple(inner, term(2))
        .map(([a, { sql, of }]) => ({ sql: `FROM (${a.sql}) SELECT ${sql} AS v`, values: a.values.map(of) })),
    },
    { weight: 4, arbitrary: fc.tuple(fc.constantFrom(...COMBINED), inner, inner).map(([make, a, b]) => make(a, b)) },
  );
}

test("over decimals of mixed scales, each value is exact or the query fails", async () => {
  const { engine } = testHost();
  const tuples = [0, 1, 2].map((row) => `(${COLUMNS.map(({ values, type }) => `'${values[row]}'::${type}`)})`);
  await engine.query(`CREATE TABLE mixed AS FROM (VALUES ${tuples}) t(${COLUMNS.map((_, i) => `c${i}`)})`);
  const tables = [{ name: "t", table: { data: "mixed" }, columns: COLUMNS }];
  const scope: Scope = { tables, parameters: [], clock: "2026-07-31 12:00:00.000" };

  async function run(sql: string, asWritten: boolean) {
    try {
      const { table, columns } = await buildTable(engine, sql, { ...scope, asWritten }, new AbortController().signal);
      const values = await readRows(engine, table, 1, { offset: 0, limit: 1000 });
      await engine.query(dropTableSql(table));
      // The median of whole numbers is a DOUBLE, which is not meant to be exact.
      return columns[0].type === "DOUBLE" ? undefined : ordered(values.map(([text]) => units(text!)));
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      expect(error.message).toMatch(/overflow|out of range|Needed scale/i);
      return undefined;
    }
  }

  const numRuns = 200;
  let [answered, mended] = [0, 0];
  await fc.assert(
    fc.asyncProperty(fc.oneof(rows(1), rows(2)), async ({ sql, values }) => {
      const found = await run(sql, false);
      if (!found) return;
      answered++;
      expect(found).toEqual(ordered(values));
      if (String((await run(sql, true)) ?? found) === String(found)) return;
      mended++;
      expect(mayRound(sql, { columns: COLUMNS, parameters: [] })).toBe(true);
    }),
    { seed: 14, numRuns },
  );
  expect(answered).toBeGreaterThan(numRuns * 0.8);
  expect(mended).toBeGreaterThan(numRuns * 0.15);
});
