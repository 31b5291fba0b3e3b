import fs from "node:fs";
import { expect, test, vi } from "vitest";
import { columnLineage } from "../../../src/features/lineage/column-lineage.ts";
import { columnImpact } from "../../../src/features/lineage/impact.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { EngineWorker } from "../../../src/engine/worker.ts";
import { receive } from "../../../src/features/exchange/bundle/receive.ts";
import { getNode } from "../../../src/model/workspace.ts";
import type { InputColumn } from "../../../src/sql/lineage/flow.ts";
import { setCells, statusByName } from "../../support/cells.ts";
import { idOf, openSession } from "../../support/session.ts";

const TABLES = {
  t: "SELECT 1 AS k, 2 AS a, 3 AS b",
  u: "SELECT 1 AS k, 4 AS c",
  v: "SELECT 1 AS k, 5 AS d",
  n: "SELECT [1, 2] AS l, {x: 1, y: 2} AS s, 'p' AS w",
};

const nameOf = ({ table, column }: InputColumn) => `${table}.${column}`;
const listed = (inputs: InputColumn[]) => [...new Set(inputs.map(nameOf))].sort().join(" ");
const flowsOf = (session: Session, name = "q") => columnLineage(session.snapshot, idOf(session, name));

/** Each column as "name: direct | indirect". */
async function summaryOf(session: Session) {
  const each = (await flowsOf(session)).map(({ column, from, indirect }) =>
    from && indirect
      ? `${column}: ${listed(from)} | ${listed(indirect)}`.replace(/ +/g, " ").replace(/ \| $/, "")
      : `${column}?`,
  );
  return each.join("; ");
}

async function withQuery(q: string) {
  const session = await openSession();
  setCells(session, { ...TABLES, q });
  return session;
}

test.each([
  ["SELECT a FROM t WHERE b > 1 ORDER BY k", "a: t.a | t.b t.k"],
  ["SELECT a AS b FROM t ORDER BY b", "b: t.a"],
  ["SELECT a AS b FROM t WHERE b > 1", "b: t.a | t.b"],
  ["SELECT a + 1 AS x, x * b AS y FROM t", "x: t.a; y: t.a t.b"],
  ["SELECT sum(a) AS b FROM t GROUP BY k HAVING b > 1", "b: t.a | t.k"],
  ["SELECT sum(a) AS b FROM t HAVING max(b) > 1", "b: t.a | t.b"],
  ["SELECT max(a) AS k, count(*) AS x FROM t GROUP BY k HAVING k > 0", "k: t.a | t.k; x: | t.k"],
  ["SELECT x FROM t, (u JOIN (SELECT a + c AS x) z ON true) j", "x: t.a u.c"],
  ["SELECT c FROM ((FROM u) ORDER BY u.k)", "c: u.c | u.k"],
  ["SELECT x FROM (VALUES ((SELECT c FROM u), (SELECT d FROM v)) ORDER BY col1 + 1) z(x)", "x: u.c | v.d"],
  ["SELECT a AS b FROM t GROUP BY a, b HAVING b > 1", "b: t.a | t.b"],
  ["SELECT x FROM (SELECT k, b + 1, sum(a) AS x FROM t GROUP BY ALL)", "x: t.a | t.b t.k"],
  ["SELECT x FROM (SELECT k, sum(a) AS y, y + 1, max(b) AS x FROM t GROUP BY ALL)", "x: t.b | t.k"],
  ["SELECT x FROM (SELECT k, sum(a) AS x FROM t GROUP BY ROLLUP (1))", "x: t.a | t.k"],
  ["SELECT a FROM (SELECT DISTINCT a, b FROM t)", "a: t.a | t.b"],
  ["SELECT a FROM (SELECT DISTINCT ON (k) a, b FROM t)", "a: t.a | t.k"],
  ["SELECT a FROM (FROM t ORDER BY #3 LIMIT (SELECT max(c) FROM u))", "a: t.a | t.b u.c"],
  ["SELECT a FROM (FROM t ORDER BY COLUMNS('b|k'))", "a: t.a | t.b t.k"],
  ["SELECT a FROM t WHERE COLUMNS('k') > 0", "a: t.a | t.k"],
  ["SELECT sum(a) FILTER (b > 1) AS x, list(a ORDER BY k) AS y FROM t", "x: t.a | t.b; y: t.a | t.k"],
  ["SELECT lag(a) OVER y AS z, a FROM t WINDOW x AS (PARTITION BY k), y AS (x ORDER BY b)", "z: t.a | t.b t.k; a: t.a"],
  ["SELECT a FROM t QUALIFY rank() OVER (ORDER BY b) = 1", "a: t.a | t.b"],
  ["SELECT k FROM t FULL JOIN u USING (k) FULL JOIN v USING (k)", "k: t.k u.k v.k"],
  ["SELECT u.*, k AS j FROM t LEFT JOIN u USING (k)", "k: u.k | t.k; c: u.c | t.k u.k; j: t.k | u.k"],
  ["FROM u NATURAL RIGHT JOIN v", "k: v.k | u.k; c: u.c | u.k v.k; d: v.d | u.k v.k"],
  ["FROM u, v", "k: u.k; c: u.c; k_1: v.k; d: v.d"],
  ["SELECT k_1 FROM (FROM u, v)", "k_1: v.k"],
  ["SELECT * EXCLUDE (u.k) FROM u, v", "c: u.c; k: v.k; d: v.d"],
  ["SELECT * EXCLUDE (u.k) FROM u FULL JOIN v USING (k)", "c: u.c | u.k v.k; k: u.k v.k; d: v.d | u.k v.k"],
  ["SELECT * RENAME (k AS c, c AS k) FROM u", "c: u.k; k: u.c"],
  ["SELECT c FROM u ANTI JOIN t ON a = c", "c: u.c | t.a"],
  ["SELECT j.d FROM (u JOIN v ON u.k = v.k) j", "d: v.d | u.k v.k"],
  ["SELECT #2 AS x, #5 AS y FROM t, u", "x: t.a; y: u.c"],
  ["SELECT u FROM u", "u: u.c u.k"],
  ["SELECT main.u.c FROM main.u", "c: u.c"],
  ["SELECT s.* FROM n", "x: n.s; y: n.s"],
  ["SELECT unnest(s), w, unnest({z: w}) FROM n", "x: n.s; y: n.s; w: n.w; z: n.w"],
  ["SELECT w FROM (SELECT w, unnest(l) FROM n)", "w: n.w | n.l"],
  ["SELECT w, e, i FROM n, unnest(l) WITH ORDINALITY z(e, i)", "w: n.w | n.l; e: n.l; i: | n.l"],
  ["SELECT r FROM t, range(a, b) z(r)", "r: t.a t.b"],
  ["SELECT x FROM t, (SELECT a + c AS x FROM u WHERE k = b)", "x: t.a u.c | t.b u.k"],
  ["SELECT z.* FROM u, LATERAL (SELECT u.k, c) z", "k: u.k; c: u.c"],
  ["SELECT (SELECT max(c) FROM u WHERE k = a) AS x, b FROM t", "x: u.c | t.a u.k; b: t.b"],
  ["SELECT a + 1 AS x, (SELECT x + c FROM u) AS y FROM t", "x: t.a; y: t.a u.c"],
  ["SELECT EXISTS (FROM u WHERE c = a) AS x FROM t", "x: | t.a u.c"],
  ["SELECT a FROM t WHERE b IN (SELECT c FROM u WHERE k > 0)", "a: t.a | t.b u.c u.k"],
  ["SELECT list_transform(l, w -> w + 1) AS x FROM n", "x: n.l"],
  ["SELECT l.list_transform(e -> e + s.x).len() AS x FROM n", "x: n.l n.s"],
  ["SELECT list_transform([s], e -> e.x) AS x FROM n", "x: n.s"],
  ["SELECT c FROM (FROM u EXCEPT FROM v)", "c: u.c | u.k v.d v.k"],
  ["SELECT c FROM (FROM u INTERSECT FROM v)", "c: u.c v.d | u.k v.k"],
  ["SELECT c FROM (FROM u UNION ALL FROM v WHERE k > 0)", "c: u.c v.d | v.k"],
  ["SELECT d FROM (FROM u UNION ALL BY NAME FROM v ORDER BY c)", "d: v.d | u.c"],
  ["SELECT max(COLUMNS(* EXCLUDE (k))) + min(k) FROM t", "a: t.a t.k; b: t.b t.k"],
  ["SELECT COLUMNS(['b', 'a']) AS 'z\\0' FROM t", "za: t.a; zb: t.b"],
  ["SELECT coalesce(*COLUMNS('a|b')) AS x FROM t", "x: t.a t.b"],
  ["SELECT COLUMNS(* REPLACE (k AS c)) FROM u", "k: u.k; c: u.k"],
  ["SELECT * NOT LIKE 'k' FROM t", "a: t.a; b: t.b"],
  ["WITH z(x) AS (FROM u) FROM z", "x: u.k; c: u.c"],
  ["FROM (VALUES (1, (SELECT c FROM u)), ((SELECT a FROM t), 2)) z(x, y)", "x: t.a; y: u.c"],
  [
    "WITH RECURSIVE r(x, y, z) AS (FROM t UNION ALL SELECT y, z, z + 1 FROM r WHERE z < 5) SELECT x FROM r",
    "x: t.a t.b t.k",
  ],
  [
    "WITH RECURSIVE r AS (FROM u UNION ALL SELECT * REPLACE (k + 1 AS k) FROM r WHERE k < 3) SELECT c FROM r",
    "c: u.c | u.k",
  ],
  ["PIVOT t ON a IN (2) USING sum(b)", "k: t.k | t.a; 2: t.b | t.a t.k"],
  [
    "PIVOT t ON a IN (2, 3) USING sum(b) AS x, max(k) AS y",
    "2_x: t.b | t.a; 2_y: t.k | t.a; 3_x: t.b | t.a; 3_y: t.k | t.a",
  ],
  ["PIVOT u ON c", "k: u.k | u.c; 4: | u.c u.k"],
  ['SELECT "2" + 1 AS x FROM (PIVOT t ON a USING sum(b))', "x: t.b | t.a t.k"],
  ["UNPIVOT t ON COLUMNS(* EXCLUDE (k))", "k: t.k | t.a t.b; name: | t.a t.b; value: t.a t.b"],
  ["FROM t UNPIVOT INCLUDE NULLS ((x, y) FOR z IN ((a, b), (k, b)))", "z:; x: t.a t.k; y: t.b"],
  ["UNPIVOT t ON * EXCLUDE (k)", "k: t.k | t.a t.b; name: | t.a t.b; value: t.a t.b"],
  [
    "WITH p AS (PIVOT t ON a USING sum(b)) SELECT p.*, c FROM p JOIN u USING (k)",
    "k: t.k | t.a u.k; 2: t.b | t.a t.k u.k; c: u.c | t.a t.k u.k",
  ],
  ["SELECT value FROM (UNPIVOT (PIVOT t ON a USING sum(b)) ON COLUMNS(* EXCLUDE (k)))", "value: t.b | t.a t.k"],
  ["FROM t PIVOT (sum(b) FOR a IN (2))", "k: t.k | t.a; 2: t.b | t.a t.k"],
  ["SELECT c FROM u UNION ALL SELECT d FROM v ORDER BY 1", "c: u.c v.d"],
  ["SELECT unnest([s], recursive := true), w FROM n", "x: n.s; y: n.s; w: n.w | n.s"],
  ["SELECT (SELECT max(e) FROM unnest(l) z(e)) AS x FROM n", "x: n.l"],
  ["SELECT z.e.x FROM n, unnest([s]) z(e)", "x: n.s"],
  ["SELECT COLUMNS(u.*) + 1 FROM u, t", "k: u.k; c: u.c"],
  ["WITH u AS (SELECT c + 1 AS c FROM u) FROM (WITH u AS (FROM u, v) SELECT c + d AS x FROM u)", "x: u.c v.d"],
  ["SELECT sum(a) OVER (ORDER BY k ROWS b PRECEDING) AS x FROM t", "x: t.a | t.b t.k"],
  ["SELECT date_part('year', DATE '2026-01-01' + INTERVAL (a) DAY) AS x FROM t", "x: t.a"],
  ["SELECT NOT EXISTS (FROM u WHERE c = a) AS x, b = ANY (SELECT d FROM v) AS y FROM t", "x: | t.a u.c; y: t.b v.d"],
  ["TABLE u", "k: u.k; c: u.c"],
  ["SELECT current_date AS x, a FROM t", "x:; a: t.a"],
  ["FROM query_table('u')", "k?; c?"],
  ["SELECT min FROM (SUMMARIZE u)", "min?"],
])("%s", async (sql, wanted) => {
  const session = await withQuery(sql);
  await runStale(session);
  expect(statusByName(session, "q")).toEqual({ state: "fresh" });
  expect(await summaryOf(session)).toBe(wanted);
});

test("a cell that has not run has kinds, roles and expressions", async () => {
  const sql = `WITH z AS (SELECT t.k, a * 2 AS twice FROM t JOIN u ON b = c)
    SELECT k, k AS id, k + 1 AS next, sum(twice) AS total, count(*) AS rows, 1 + 1 AS two FROM z GROUP BY k`;
  const flows = await flowsOf(await withQuery(sql));
  expect(flows.map(({ kind }) => kind)).toEqual([
    "copied",
    "renamed",
    "computed",
    "aggregated",
    "aggregated",
    "constant",
  ]);
  expect(flows[3].expressions.map(({ start, end }) => sql.slice(start, end))).toEqual(["sum(twice)", "a * 2"]);
  expect(flows[3].indirect?.map((input) => `${input.role} ${nameOf(input)}`).sort()).toEqual([
    "group t.k",
    "join t.b",
    "join u.c",
  ]);
});

test("lineage follows the present SQL, and asks the engine nothing twice", async () => {
  const session = await withQuery("FROM u");
  await runStale(session);
  setCells(session, { u: "SELECT 1 AS other" });
  expect(await summaryOf(session)).toBe("other: u.other");
  setCells(session, { unrelated: "SELECT 1" });
  const query = vi.spyOn(EngineWorker.prototype, "watch");
  await flowsOf(session);
  expect(query.mock.calls.filter(([, sql]) => sql?.startsWith("DESCRIBE FROM"))).toEqual([]);
  query.mockRestore();
  setCells(session, { q: "SELECT misspelt FROM u" });
  expect(await summaryOf(session)).toBe("k?; c?");
});

test("a sender's dynamic PIVOT is read from its recorded columns, and never run", async () => {
  const session = await withQuery("PIVOT t ON a USING sum(b) AS x, max(k) AS y");
  setCells(session, { unclear: 'SELECT "2" + 1 AS x FROM (PIVOT t ON a USING sum(b))' });
  await runStale(session);
  const caches = new Map(Object.values(session.state.value.outcomes).map(({ result }) => [result!.table.version, 0]));
  session.dispatch({ kind: "loaded", contents: receive(session.state.value, caches).contents });
  const query = vi.spyOn(EngineWorker.prototype, "watch");
  expect(await summaryOf(session)).toBe("2_x: t.b | t.a; 2_y: t.k | t.a");
  expect(await flowsOf(session, "unclear")).toMatchObject([{ column: "x", kind: "unknown" }]);
  expect(query.mock.calls.filter(([, sql]) => sql?.includes("ON a USING"))).toEqual([]);
  query.mockRestore();
});

test("a column's impact lists its readers in run order", async () => {
  const session = await withQuery("SELECT a AS x, k FROM t");
  setCells(session, {
    total: "SELECT sum(x) AS sum, max(k) AS top FROM q",
    apart: "SELECT k FROM q",
    kept: "SELECT b FROM t WHERE a > 0",
    below: "FROM kept",
    without: "SELECT * EXCLUDE (a) FROM t",
    summary: "SELECT min FROM (SUMMARIZE t)",
  });
  const impacts = await columnImpact(session.snapshot, idOf(session, "t"), "a");
  expect(impacts.map(({ cell, columns, how }) => [getNode(session.workspace, cell).name, how, ...columns])).toEqual([
    ["q", "direct", "x"],
    ["total", "direct", "sum"],
    ["kept", "indirect", "b"],
    ["below", "indirect", "b"],
    ["without", "mentioned"],
    ["summary", "unknown", "min"],
  ]);
});

const SHARED = new URL("../../../../shared/data/lineage-cases.json", import.meta.url);

test("every shared lineage case", { timeout: 120_000 }, async ({ skip }) => {
  skip(!fs.existsSync(SHARED), "../shared is not there");
  const { tables, cases } = JSON.parse(fs.readFileSync(SHARED, "utf8"));
  const session = await openSession();
  setCells(session, tables);
  for (const { id, sql, columns } of cases) {
    setCells(session, { q: sql });
    await runStale(session);
    const found = (await flowsOf(session)).map(({ column, from }) => [column, from?.map(nameOf).sort()]);
    expect.soft(found, id).toEqual(Object.entries<string[]>(columns).map(([name, from]) => [name, from.sort()]));
  }
});
