import { describe, expect, test } from "vitest";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { setCells, statusByName } from "../../support/cells.ts";
import { idOf, openSession, rowsOf, textFile } from "../../support/session.ts";

/** In `t`, a is the sum of the fees, 30.5, and b is that of the sales, 300.44. c is 30.54. All three are 38 wide. */
async function workspace() {
  const session = await openSession();
  await addFile(session, textFile("fees.csv", "id,amount\n1,10.5\n2,20\n"));
  await addFile(session, textFile("sales.csv", "id,amount\n1,100.26\n2,200.18\n"));
  setCells(session, {
    t: `SELECT 1 AS k, (SELECT sum(amount) FROM fees) AS a, (SELECT sum(amount) FROM sales) AS b,
      30.54::DECIMAL(38,2) AS c`,
  });
  return session;
}

async function run(sql: string) {
  const session = await workspace();
  setCell(session, "result", sql);
  const { failed } = await runStale(session);
  return { session, failed };
}

const EXACT: [sql: string, rows: string][] = [
  ["SELECT sum(amount) FROM fees UNION ALL SELECT sum(amount) FROM sales", "30.50; 300.44"],
  ["SELECT sum(id) FROM fees UNION ALL SELECT 0.5 UNION ALL(SELECT b FROM t)", "3.00; 0.50; 300.44"],
  ["SELECT a AS x, k FROM t UNION ALL BY NAME SELECT k, b AS X FROM t", "30.50|1; 300.44|1"],
  ["SELECT a, a FROM t UNION ALL SELECT b, NULL FROM t", "30.50|30.5; 300.44|"],
  ["SELECT a FROM t INTERSECT SELECT c FROM t", ""],
  ["SELECT a FROM t EXCEPT SELECT 30.54", "30.50"],
  ["SELECT a FROM t UNION SELECT b FROM t UNION ALL BY NAME SELECT 0.125 AS a ORDER BY a", "0.125; 30.500; 300.440"],
  ["SELECT (SELECT max(v) FROM (SELECT t.a AS v UNION ALL SELECT t.b)) FROM t", "300.44"],
  [
    "SELECT {x: a, y: NULL} FROM t UNION ALL SELECT {x: b, y: NULL} FROM t",
    "{'x': 30.50, 'y': NULL}; {'x': 300.44, 'y': NULL}",
  ],
  ["SELECT list(a) FROM t UNION ALL SELECT list(b) FROM t", "[30.50]; [300.44]"],
  ["SELECT MAP {k: a} FROM t UNION ALL SELECT MAP {k: b} FROM t", "{1=30.50}; {1=300.44}"],
  [
    "SELECT CASE WHEN k = 2 THEN(a)ELSE(b)END, if(k = 2, a, b), ifnull(b, a), least(b, a * 100) FROM t",
    "300.44|300.44|300.44|300.44",
  ],
  ["SELECT b.greatest(a), main.greatest(a, b), coalesce(coalesce(b, a), a, 0) FROM t", "300.44|300.44|300.44"],
  ["SELECT coalesce(coalesce(b, a) * 0.001, b) FROM t", "0.30044"],
  ["SELECT coalesce(b, a) AS x, coalesce(x * 0.1, x) FROM t WHERE x = 300.44", "300.44|30.044"],
  ["SELECT coalesce(t.b, a), count(*) FROM t GROUP BY coalesce(b, t.a) HAVING coalesce(b, a) = 300.44", "300.44|1"],
  ["SELECT DISTINCT coalesce(b, a) FROM t ORDER BY coalesce(b, a)", "300.44"],
  ["SELECT coalesce(b, a) FROM t GROUP BY ROLLUP (1) ORDER BY 1", "300.44; "],
  [
    "SELECT sum(greatest(a, b)) OVER w FROM t WINDOW w AS (ORDER BY least(a, b)) QUALIFY least(c, a * 9) = 30.54",
    "300.44",
  ],
  ["SELECT list_transform([b], x -> coalesce(x, a)), [greatest(x, a) FOR x IN [b]] FROM t", "[300.44]|[300.44]"],
  [
    "SELECT [a, b], list_append([a], b), [a] || [b], array_value(a, b) FROM t",
    Array(4).fill("[30.50, 300.44]").join("|"),
  ],
  ["SELECT MAP {1: a, 2: b}[2], unnest([{v: b}, {v: a}]).v FROM t LIMIT 1", "300.44|300.44"],
  ["FROM (VALUES ((SELECT a FROM t)), (0.25))", "30.50; 0.25"],
  [
    "SELECT a IN (SELECT c FROM t), a = ANY (SELECT c FROM t), a = ANY ([c]), a IN [c] FROM t",
    "false|false|false|false",
  ],
  [
    "SELECT (a, k) = (c, k), (a, k) IN ((c, k)), (a, k) IN (SELECT c, k FROM t), list_has_any([a], [c]) FROM t",
    "false|false|false|false",
  ],
  [
    "SELECT (a, k) = (30.5, 1), (a, k) IN (SELECT 30.50, 1), a IN (c, 1), a BETWEEN c AND c FROM t",
    "true|true|false|false",
  ],
  [
    "SELECT amount = '10.54', amount IN ('10.54'), id = '1.2', coalesce(NULL + amount, '0.25') FROM fees LIMIT 1",
    "false|false|false|0.25",
  ],
  ["SELECT lag(amount, 1, 0.25) OVER (), lead(id, 5, 0.5) OVER () FROM fees LIMIT 1", "0.25|0.5"],
  ["SELECT median(amount), quantile_cont(amount, 0.1), mad(amount), median(id) FROM fees", "15.25|11.45|4.750|1.5"],
  [
    "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY amount), quantile_cont(amount, [0.5, 0.75]) FROM fees",
    "12.875|[15.250, 17.625]",
  ],
  ["SELECT v FROM (SELECT a AS v FROM t) FULL JOIN (SELECT c AS v FROM t) USING (v) ORDER BY v", "30.50; 30.54"],
  [
    "WITH u AS (SELECT c AS a FROM t) SELECT a, t.k, u.a FROM t NATURAL FULL JOIN u ORDER BY 1",
    "30.50|1|; 30.54||30.54",
  ],
  [
    "SELECT a FROM (t x JOIN fees ON id = k) FULL JOIN (SELECT c FROM t) y(a) USING (a), range(1) ORDER BY 1",
    "30.50; 30.54",
  ],
  ["SELECT name, value FROM (UNPIVOT t ON a, b)", "a|30.50; b|300.44"],
  ["SELECT name, value FROM (UNPIVOT t ON COLUMNS('^[ab]$'))", "a|30.50; b|300.44"],
  ["SELECT name, value FROM (UNPIVOT t ON * EXCLUDE (k, c))", "a|30.50; b|300.44"],
  ["SELECT name, value FROM (UNPIVOT t ON a * 2, b + 1)", "a|61.00; b|301.44"],
  ["SELECT n, v FROM t UNPIVOT (v FOR n IN (a AS fees, 'b')) u", "fees|30.50; b|300.44"],
  ["SELECT v, w FROM t UNPIVOT ((v, w) FOR n IN ((a, k), (b, c)))", "30.50|1.00; 300.44|30.54"],
  ["PIVOT t ON k USING sum(coalesce(b, a)) GROUP BY c", "30.54|300.44"],
  ['SELECT coalesce("1_b", "1_a") FROM (PIVOT t ON k USING sum(a) AS a, sum(b) AS b GROUP BY c)', "300.44"],
  ["SELECT greatest(*COLUMNS('^[ab]$')) FROM t", "300.44"],
  ["SELECT greatest(COLUMNS('^[ab]$'), 30.54) FROM t", "30.54|300.44"],
  [
    `WITH RECURSIVE r(n, balance) AS (SELECT 0, 0 UNION ALL SELECT id, balance + amount FROM r JOIN sales ON id = n + 1)
    SELECT balance FROM r`,
    "0.00; 100.26; 300.44",
  ],
  [
    "WITH RECURSIVE r(v) AS (SELECT 100 UNION ALL SELECT round(v * 1.055, 2) FROM r WHERE v < 110) FROM r",
    "100.00; 105.50; 111.30",
  ],
  ["WITH RECURSIVE r(v) AS (SELECT 25 UNION ALL SELECT v / 2 FROM r WHERE v > 20) FROM r", "25.0; 12.5"],
];

describe("no decimal is dropped", () => {
  test.each(EXACT)("%s", async (sql, wanted) => {
    const { session, failed } = await run(sql);
    expect(failed).toEqual([]);
    expect((await rowsOf(session, "result")).map((row) => row.join("|")).join("; ")).toBe(wanted);
  });
});

test.each([
  [
    "WITH RECURSIVE r(v) AS (SELECT 100.00 UNION ALL SELECT v * 1.05 FROM r WHERE v < 120) FROM r",
    /Round the step yourself/,
  ],
  ["SELECT list_reduce(list(amount), (x, y) -> x * y) FROM sales", /would round each step to DECIMAL\(18,2\)/],
  [`SELECT coalesce('${"9".repeat(37)}.5'::DECIMAL(38,1), b) FROM t`, /out of range|Could not cast/],
])("%s fails and says why", async (sql, message) => {
  expect((await run(sql)).failed[0].message).toMatch(message);
});

test("columns keep their names, and their types where nothing would be cut", async () => {
  const { session } = await run(
    "SELECT coalesce(b, a), median(a), coalesce(a, 0.5), [k, 0.25] AS l FROM t GROUP BY ALL",
  );
  expect(viewableNode(session.snapshot, idOf(session, "result")).info.columns).toEqual([
    { name: "COALESCE(b, a)", type: "DECIMAL(38,2)" },
    { name: "median(a)", type: "DECIMAL(38,2)" },
    { name: "COALESCE(a, 0.5)", type: "DECIMAL(38,1)" },
    { name: "l", type: "DECIMAL(12,2)[]" },
  ]);
});

test("a fault is placed in the SQL as it was written", async () => {
  const sql = "SELECT coalesce(b, a) AS v, nothing FROM t";
  const { session } = await run(sql);
  expect(session.analysis.outcomes[idOf(session, "result")].failure?.offset).toBe(sql.indexOf("nothing"));
});

test("the casts follow a parameter that gains decimals", async () => {
  const session = await workspace();
  setCell(session, "result", "SELECT least(a, getvariable('cap')) FROM t");
  for (const text of ["9.5", "9.125"]) {
    setParameter(session, "cap", { type: "number", text });
    await runStale(session);
    expect(statusByName(session, "result").state).toBe("fresh");
    expect(await rowsOf(session, "result")).toEqual([[text]]);
  }
});
