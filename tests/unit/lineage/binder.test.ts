import { expect, test } from "vitest";
import { readPage } from "../../../src/core/rows.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { columnLineage } from "../../../src/features/lineage/column-lineage.ts";
import { traceValue } from "../../../src/features/trace/trace.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession } from "../../support/session.ts";

// Each value names its column, so the engine's result shows what a name was bound to. Only "same" is a key of all.
const keyed = (table: string, ...columns: string[]) =>
  `SELECT unnest(['same', '${table}.k']) AS k, ${columns.map((name) => `'${table}.${name}' AS ${name}`)}`;
const TABLES = {
  t: keyed("t", "a", "b"),
  u: keyed("u", "c"),
  v: keyed("v", "d"),
  n: "SELECT {x: 'n.s', y: 'n.s'} AS s, {c: 'n.u', e: 'n.u'} AS u, 'n.K' AS K",
};

const QUERIES: Record<string, string[]> = {
  "joins in brackets": [
    "SELECT u.c, v.k FROM (u FULL JOIN v USING (k))",
    "SELECT j.k, j.k_1, d FROM (u CROSS JOIN v) j",
    "SELECT j.x, j.y, j.k FROM ((u JOIN v ON true)) AS j(x, y)",
    "SELECT j.* FROM (u NATURAL FULL JOIN v) j",
    "SELECT u.c FROM (u JOIN v ON true) j, n",
    "SELECT max(j.d) FROM (t JOIN (u JOIN v ON true) i ON true) j GROUP BY j.c",
    // With USING, DuckDB drops the alias.
    "SELECT u.c, v.d FROM (u JOIN v USING (k)) j, n",
    "SELECT c, d FROM (u JOIN v USING (k)) j(x, d, c)",
  ],
  "merged columns": [
    "SELECT k FROM u LEFT JOIN v USING (k)",
    "SELECT k, v.* FROM u NATURAL RIGHT JOIN v",
    "SELECT k FROM t FULL JOIN u USING (k) FULL JOIN v USING (k)",
    "SELECT k FROM t LEFT JOIN u USING (k), v",
    "FROM u LEFT JOIN v USING (k) CROSS JOIN n RIGHT JOIN (SELECT k FROM t) USING (k)",
    "SELECT #1, #3, #4 FROM u FULL JOIN v USING (k)",
  ],
  "semi and anti joins": [
    "SELECT #3, #4 FROM u ANTI JOIN v ON false, t",
    "SELECT u.c FROM n SEMI JOIN u ON u.k = 'same'",
    "SELECT k FROM u ANTI JOIN v USING (k), t",
  ],
  "lateral tables and subqueries": [
    "SELECT z.* FROM u, LATERAL (SELECT u.c, u.k FROM v u) z",
    "SELECT z.* FROM u, LATERAL (SELECT u.c, c AS own FROM n) z",
    "SELECT x FROM t, u JOIN (SELECT k || a AS x) z ON u.k <> 'same'",
    "SELECT a AS x, (SELECT x || max(c) FROM u) AS y FROM t",
  ],
  "names that occur twice": [
    "SELECT b, b_1 FROM t x(b)",
    "WITH z(b) AS (FROM t) SELECT b, b_1 FROM z",
    "SELECT k_1 FROM (FROM u, v)",
  ],
  stars: [
    "SELECT * EXCLUDE (u.k) FROM u FULL JOIN v USING (k)",
    "SELECT * REPLACE (c AS k) FROM u, v",
    "SELECT * REPLACE (d AS k) FROM u JOIN v USING (k)",
    "SELECT * RENAME (c AS z), z AS y FROM u",
    "SELECT (*) FROM u",
    "SELECT COLUMNS('K'), COLUMNS(['k']) FROM u, n",
    "SELECT * LIKE 'k' FROM u, n, v",
    "SELECT concat(UNPACK(COLUMNS('a|b')::VARCHAR)) AS x FROM t",
    "SELECT COLUMNS('c|d') AS z, z AS y FROM u, v",
    "SELECT s.* EXCLUDE (y), u.* REPLACE (K AS e) FROM n",
  ],
  "fields, rows, aliases and parameters": [
    "SELECT u.c, u.e, u FROM n, u",
    "SELECT a AS u, u AS z FROM u, t WHERE u.k <> 'same'",
    "SELECT a AS b, b AS z FROM t",
    "SELECT a AS z, b AS z, z AS y FROM t",
    "SELECT list_transform([{c: 1}], u -> u.c) AS x, list_transform([a], c -> c) AS y FROM u, t",
    "SELECT list_transform([{x: 1}], s -> s.x) AS z FROM n",
    "SELECT a, main.concat(max(b)) AS z FROM t GROUP BY (1)",
  ],
  "CTEs that hide a table": [
    "WITH u AS (SELECT d AS c FROM v) SELECT u.c, w.c FROM u, main.u w",
    "WITH u AS (SELECT c || d AS c FROM u, v) FROM (WITH u AS (SELECT c || a AS c FROM u, t) FROM u)",
  ],
};

const namedIn = (values: unknown[]) => [...new Set(values.join(" ").match(/[tuvn]\.\w/g))].sort();

test.each(Object.entries(QUERIES))("lineage and traces bind names as the engine does: %s", async (_, queries) => {
  const session = await openSession();
  setCells(session, TABLES);
  for (const sql of queries) {
    setCells(session, { q: sql });
    const node = idOf(session, "q");
    expect((await runStale(session)).failed, sql).toEqual([]);
    const { rows } = await readPage(session.snapshot, node, 0, 100);
    for (const [column, { from }] of (await columnLineage(session.snapshot, node)).entries()) {
      const about = `column ${column + 1} of ${sql}`;
      const seen = namedIn(rows.map((row) => row[column]));
      expect.soft(from?.map((input) => `${input.table}.${input.column}`).sort(), about).toEqual(seen);

      const row = rows.findIndex((each) => namedIn([each[column]]).length > 0);
      const trace = await traceValue(session.snapshot, { node, row, column });
      const traced = [];
      for (const { node: input, columns } of trace.cells.slice(1)) {
        const page = await readPage(session.snapshot, input.id, 0, 0);
        traced.push(...columns.map((i) => `${input.name}.${page.columns[i].name}`));
      }
      expect.soft([trace.exact, traced.sort()], about).toEqual([true, namedIn([rows[row][column]])]);
      await trace.release();
    }
  }
});
