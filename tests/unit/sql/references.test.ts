import { expect, test } from "vitest";
import { parse } from "../../../src/sql/grammar/parse.ts";
import { readReferences } from "../../../src/sql/references/references.ts";
import { scanTables } from "../../../src/sql/table-scan.ts";
import { tokenize } from "../../../src/sql/tokens.ts";
import { walk } from "../../../src/sql/tree/walk.ts";
import { useOracle } from "./oracle.ts";
import { QUERIES } from "./queries.ts";

const oracle = useOracle();
const tablesOf = (sql: string) => readReferences(sql).tables.map(({ name }) => name);

test.each([
  ...QUERIES,
  "WITH orders AS (SELECT 1) FROM orders",
  "WITH orders AS (SELECT 1) FROM query_table('orders'), (FROM 'orders')",
  "WITH RECURSIVE orders(n) AS (SELECT 1 UNION SELECT n + 1 FROM orders WHERE n < 3) FROM orders",
  "WITH RECURSIVE orders(n) AS ((SELECT 1) UNION (SELECT n + 1 FROM orders WHERE n < 3)) FROM orders",
  "WITH RECURSIVE orders AS (SELECT id FROM orders) FROM orders",
  "WITH RECURSIVE orders AS (SELECT 1 AS id EXCEPT SELECT id FROM orders) FROM orders",
  "WITH RECURSIVE a AS (FROM orders), orders AS (SELECT 1) FROM a",
  "SELECT orders, trim('a' FROM who), 1 IS DISTINCT FROM orders FROM people",
])("finds the tables that the engine needs for %s", async (sql) => {
  const needed: string[] = [];
  for (const table of ["orders", "people"]) await oracle.run(sql, `DROP VIEW ${table}`).catch(() => needed.push(table));
  expect(new Set(tablesOf(sql).map((name) => name.toLowerCase()))).toEqual(new Set(needed));
});

test.each(QUERIES)("the token scan sees the tables of the tree in %s", (sql) => {
  const parsed = parse(sql);
  const starts: number[] = [];
  if (parsed.ok) {
    walk(parsed.query, (node) => {
      if (node.kind === "named-table") starts.push(node.name.start);
      if (node.kind === "function-table") starts.push(node.call.name.start);
    });
  }
  expect(scanTables(tokenize(sql)).map(({ name }) => name.start)).toEqual(starts);
});

test("is cautious where the parser gives up", () => {
  expect(tablesOf("WITH a AS (FROM b), c(x) AS (FROM a) SELECT extract(day FROM d), + FROM c, e JOIN f ON")).toEqual([
    "b",
    "e",
    "f",
  ]);
});

test("gives names without quotes, and spans with them", () => {
  expect(readReferences(`SELECT GetVariable('it''s') FROM "a b", other.c`)).toMatchObject({
    tables: [{ name: "a b", span: { start: 33, end: 38 } }],
    parameters: [{ name: "it's", span: { start: 19, end: 26 } }],
  });
});

test.each([
  ["SELECT current_date", true, false],
  ["SELECT NOW() + + FROM", true, false],
  ["SELECT age(coalesce(a, b))", true, false],
  ["SELECT born.age()", true, false],
  [
    "SELECT age(a, b), a.age(b), age, today, now, t.current_date, 1 AS localtime, 'now()', random, x::uuid",
    false,
    false,
  ],
  ["SELECT uuidv7() FROM", false, true],
  ["FROM t USING SAMPLE 10%", false, true],
  ["FROM t TABLESAMPLE 5 (reservoir) WHERE", false, true],
  ["FROM t TABLESAMPLE system(5%) REPEATABLE (1) JOIN u USING (sample) USING SAMPLE 5 (reservoir, 1)", false, false],
])("%s: clock %s, random %s", (sql, readsClock, isRandom) => {
  expect(readReferences(sql)).toMatchObject({ readsClock, isRandom });
});
