import { expect, test } from "vitest";
import { checkSingleQuery, MAX_SQL_LENGTH, MAX_SQL_NESTING } from "../../../src/sql/statements/single-query.ts";
import { useOracle } from "./oracle.ts";
import { QUERIES } from "./queries.ts";

const oracle = useOracle();

test.each([
  ...QUERIES,
  "SELECT ';' AS \"a;b\" -- ; (",
  "SELECT 1 AS show, 2 AS query, 3 AS read_csv, 4 AS sqlite_master, 5 AS getvariable, 6 AS information_schema",
  "SELECT query, pg_class, trim('a' FROM pg_class) FROM (VALUES (1, 'b')) duckdb_tables(query, pg_class) ORDER BY query, pg_class",
  "WITH query(a) AS (SELECT 1), pg_type AS (FROM query) FROM pg_type",
  "VALUES (1)",
])("accepts %s", async (sql) => {
  expect(checkSingleQuery(sql)).toEqual({ ok: true, query: sql });
  expect((await oracle.run(sql)).columns.length).toBeGreaterThan(0);
});

test("drops closing semicolons, and keeps offsets", () => {
  expect(checkSingleQuery("\n SELECT 1 ; -- done\n;")).toEqual({ ok: true, query: "\n SELECT 1 " });
});

test.each([
  [" -- nothing\n;", /empty/],
  ["SELECT 1; SELECT 2", /exactly one query/],
  ["SELECT 1) UNION (SELECT 2", /no opening bracket/],
  ["SELECT (1", /never closed/],
  ["SELECT e'a\\'", /string .* never closed/],
  ["SELECT 1 /* /* */", /comment .* never closed/],
  ["SELECT 1\0", /NUL/],
  ["SELECT $rate * 2, $$a$$", /getvariable\('rate'\)/],
  ["DROP TABLE orders", /"DROP"/],
  ["WITH a(x) AS (SELECT 1), b AS MATERIALIZED (SELECT 2) DELETE FROM orders", /"DELETE"/],
  ["SHOW TABLES", /catalog/],
  ["FROM (DESCRIBE tables)", /catalog/],
  ["FROM orders, LATERAL main.\"READ_CSV\"('a.csv') WHERE +", /reads files/],
  ["FROM orders JOIN (t: duckdb_settings() CROSS JOIN people) ON true", /settings/],
  ["FROM query('SELECT 1')", /hides its SQL/],
  ["SELECT (FROM information_schema.tables)", /catalog/],
  ["WITH sqlite_master AS (FROM sqlite_master) FROM sqlite_master", /catalog/],
  ["FROM query_table(['orders', 'pg_catalog.pg_class'])", /catalog/],
  ["SELECT setseed(0.5)", /state/],
  ["SELECT getvariable('a' || 'b')", /one plain string/],
  ["SELECT ('a').getvariable()", /one plain string/],
])("refuses %j", (sql, message) => {
  expect(checkSingleQuery(sql)).toEqual({ ok: false, message: expect.stringMatching(message) });
});

test("holds its limits exactly", () => {
  const nested = (depth: number) => `SELECT ${"(".repeat(depth)}1${")".repeat(depth)}`;
  const texts = [
    nested(MAX_SQL_NESTING),
    nested(MAX_SQL_NESTING + 1),
    "SELECT 1".padEnd(MAX_SQL_LENGTH),
    "SELECT 1".padEnd(MAX_SQL_LENGTH + 1),
  ];
  expect(texts.map((sql) => checkSingleQuery(sql).ok)).toEqual([true, false, true, false]);
});

test("of the engine's table functions and views, only the harmless pass", async () => {
  const sources = await oracle.query(`
    SELECT function_name || '()' FROM duckdb_functions() WHERE function_type LIKE 'table%'
    UNION SELECT if(schema_name = 'information_schema', 'information_schema.', '') || view_name FROM duckdb_views() ORDER BY 1`);
  const harmless =
    "generate_series histogram histogram_values query_table range repeat repeat_row summary test_all_types test_vector_types unnest";
  expect(sources.flat().filter((source) => checkSingleQuery(`FROM ${source}`).ok)).toEqual(
    harmless.split(" ").map((name) => `${name}()`),
  );
});
