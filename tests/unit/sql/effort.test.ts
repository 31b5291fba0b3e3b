import { Session } from "node:inspector/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fingerprint } from "../../../src/sql/references/fingerprint.ts";
import { readReferences } from "../../../src/sql/references/references.ts";
import { renameObstacle, renameReferences } from "../../../src/sql/references/rename.ts";
import { checkSingleQuery } from "../../../src/sql/statements/single-query.ts";

const inspector = new Session();

beforeAll(async () => {
  inspector.connect();
  await inspector.post("Profiler.enable");
  await inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
});
afterAll(() => inspector.disconnect());

/** A step is a call of any function in src/sql, the callbacks of `some` and `find` among them. */
async function stepsToRead(sql: string) {
  await inspector.post("Profiler.takePreciseCoverage");
  checkSingleQuery(sql);
  readReferences(sql);
  fingerprint(sql, (name) => name);
  renameObstacle(sql, "t", "u");
  renameReferences(sql, "t", "u", "table");
  const { result } = await inspector.post("Profiler.takePreciseCoverage");
  const functions = result.filter(({ url }) => url.includes("/src/sql/")).flatMap((script) => script.functions);
  return functions.reduce((sum, { ranges }) => sum + ranges[0].count, 0);
}

const many = (n: number, text: string, between = ",") => Array(n).fill(text).join(between);

const SHAPES: Record<string, (n: number) => string> = {
  "unnamed columns with qualifiers": (n) => `SELECT ${many(n, "t.a+1")}, ${many(n, "t.a")} FROM t`,
  "subqueries on one table": (n) => `SELECT ${many(n, "(SELECT t.a FROM t)")}`,
  "one table joined to itself": (n) => `SELECT ${many(n, "t.a")} FROM ${many(n, "t")}`,
  "qualifiers outside every scope": (n) => `SELECT [${many(n, "(FROM t)")}] AS x, ${many(n, "main.t.a")}`,
  "CTEs of one name": (n) => `SELECT (WITH ${many(n, "t AS (SELECT 1)")} SELECT 1), [${many(n, "(FROM t)")}] AS x`,
  "materialized CTEs": (n) => `WITH ${many(n, "u AS MATERIALIZED (FROM t)")} SELECT 1`,
  "the new name as a column": (n) => `SELECT ${many(n, "u")}, [${many(n, "(FROM t)")}] AS x`,
  "a table in the last unnamed column": (n) => `SELECT ${many(n, "1")}, [${many(n, "(FROM t)")}]`,
  "tables as arguments": (n) => `SELECT (FROM query_table([${many(n, "'t'")}]))`,
  "text that does not parse": (n) => `SELECT t t t FROM ${many(n, "t")}`,
  "a wide query under a long chain": (n) => `SELECT ${many(n, "1")} ${many(n, "UNION FROM t", " ")}`,
  "brackets that never close": (n) => `SELECT ${many(n, "age((FROM t,", "")}`,
};

test.each(Object.entries(SHAPES))("four times the text takes about four times the steps: %s", async (_, shape) => {
  const [few, more] = [await stepsToRead(shape(250)), await stepsToRead(shape(1000))];
  expect(few).toBeGreaterThan(1000);
  expect(more / few).toBeLessThan(4.3);
});
