import { expect } from "vitest";
import { putCheck } from "../../src/features/checks/edit-checks.ts";
import { addParameter } from "../../src/core/commands/nodes.ts";
import { runStale } from "../../src/core/run/source-run.ts";
import type { Session } from "../../src/core/session/session.ts";
import { addFile } from "../../src/features/sources/add/add.ts";
import { outgoingRows } from "../../src/features/tables/save/outgoing.ts";
import { writeParquet } from "../../src/features/tables/save/parquet.ts";
import type { Rule } from "../../src/model/check.ts";
import { parameterValue } from "../../src/model/parameter.ts";
import type { Value } from "../../src/model/table.ts";
import { newReport, newWaitingSource } from "../../src/model/workspace.ts";
import { setCells, statesOf } from "./cells.ts";
import { idOf, openSession, textFile } from "./session.ts";

export const JINJA = "{{ 1 + 1 }} {% endraw %} {# it's #} {{{ \\n }}\r\nno\u0085\u2028 😀 {\n";
const TEXTS = [JINJA, "", null, "a;\n.print b\ngo\n/\n", "nul\0here", "x\u00a0y", "a\n".repeat(1500) + "z"];

const ORDERS = `id,code,amount,day,paid,at
1,007,100.10,2026-07-01,true,2026-07-01 09:30:00
2,010,-0.05,2026-07-02,false,1969-12-31 23:59:59
3,010,12345678901234567.89,,true,
4,,,2026-08-01,,2026-07-01 00:00:00
`;

const CELLS = {
  "Paid Orders": "SELECT orders.id, orders.amount, code FROM orders WHERE orders.paid; -- the end",
  paid_orders: `SELECT "Paid Orders".amount, sum("Paid Orders".id), "paid orders" AS whole FROM"Paid Orders"GROUP BY ALL ORDER BY 1`,
  "01_shadow":
    "WITH orders AS (FROM orders WHERE id > 1) SELECT orders.id, o.code FROM orders JOIN main.orders o USING (id) ORDER BY 1",
  schemas: `SELECT main.orders.id, temp.main."Paid Orders".code FROM main.orders, temp.main."Paid Orders" ORDER BY ALL`,
  'é "{{ x }}"': `SELECT '{{ ref(''no'') }} {% endraw %}\r\n{#' AS "{%", {'a':{'b':1}} AS s -- {{ open\r\nFROM "raw texts"`,
  名前: `SELECT "é ""{{ x }}""".s.a.b FROM "é ""{{ x }}""" -- no line feed`,
  con: "FROM query_table('Paid Orders') UNION ALL BY NAME FROM query_table('temp.orders')",
  discovered: "SELECT count(*) AS n FROM query_table('raw ' || 'texts')",
  spelled: `SELECT (SELECT max(id) FROM "Paid Orders"), getvariable('rate') * 2`,
  pivoted: `FROM (PIVOT "Paid Orders" ON code USING sum(amount))`,
  pivot_first: `PIVOT "Paid Orders" ON code USING sum(amount) GROUP BY id ORDER BY id`,
  described: "DESCRIBE orders",
  twice: 'SELECT id, id FROM (TABLE orders), (SELECT 1 AS x FROM (TABLE "Paid Orders") LIMIT 1) ORDER BY 1',
  parameters: `SELECT 1-getvariable('rate') AS r, getvariable('A text') AS t, getvariable('whence') AS w,
    getvariable('on') AS b, getvariable('from') + 1 AS d, 'o' IN getvariable('whence') AS has`,
  grouped:
    "SELECT id % 2 AS odd, count(*) AS n FROM orders GROUP BY odd, getvariable('n') ORDER BY getvariable('n'), odd DESC",
  lines:
    "SELECT $$;\n.print a\n$$ AS a, E'\\';\n.print b' AS b, /* /* */ ;\n.print c\n */ 6\n/\n2 AS c, ['];', '\n# d'] AS d, 1 AS\ngo\n",
  constant: "SELECT 1 AS one",
};

/** The cells that Whence itself would not run. */
export const UNRUNNABLE = {
  ping: "FROM pong",
  pong: "FROM ping",
  below: "FROM ping",
  two: "SELECT 1; SELECT 2",
  unset: "SELECT getvariable('nothing') AS x",
};

async function addParquet(session: Session, name: string, types: Record<string, string>, rows: Value[][]) {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  const { blob } = await writeParquet(outgoingRows(name, columns, rows));
  const [{ source }] = await addFile(session, new File([blob], "data.parquet"));
  session.edit({ kind: "rename", node: idOf(session, source), name });
}

/** Of each kind, some pass and some fail. */
function addChecks(session: Session): void {
  const [orders, paid] = [idOf(session, "orders"), idOf(session, "Paid Orders")];
  const rules: [string, Rule][] = [
    [orders, { kind: "not-null", column: "id" }],
    [orders, { kind: "not-null", column: "at" }],
    [orders, { kind: "unique", columns: ["code"] }],
    [orders, { kind: "unique", columns: ["code", "id"] }],
    [orders, { kind: "accepted-values", column: "code", values: ["007", "010", "no"] }],
    [orders, { kind: "accepted-values", column: "id", values: ["1", "2", "3", "3.6"] }],
    [orders, { kind: "accepted-values", column: "code", values: ["007", "it's {{ x }}", "var('n')"] }],
    [orders, { kind: "relationship", column: "id", node: paid, otherColumn: "id" }],
    [paid, { kind: "relationship", column: "id", node: orders, otherColumn: "id" }],
    [paid, { kind: "relationship", column: "code", node: orders, otherColumn: "id" }],
    [paid, { kind: "row-count", min: 1, max: 2 }],
    [paid, { kind: "row-count", min: 3 }],
    [paid, { kind: "totals-agree", column: "amount", node: orders, otherColumn: "amount", tolerance: "0.05" }],
    [paid, { kind: "totals-agree", column: "amount", node: orders, otherColumn: "amount", tolerance: "0.04" }],
    [paid, { kind: "query", title: "No {{ big }} ids", sql: "FROM orders WHERE id > getvariable('n');" }],
    [idOf(session, "raw texts"), { kind: "not-null", column: 'the "{{ text }}"' }],
    [orders, { kind: "file-age", days: 30 }],
  ];
  for (const [i, [node, rule]] of rules.entries())
    putCheck(session, node, { id: `check${i}`, rule, severity: i === 0 || i === 10 ? "block" : "warn", blockOver: 2 });
  session.edit({ kind: "annotate", node: paid, changes: { grain: ["id"] } });
}

/** Names, text and SQL that an export could get wrong. It has been run. */
export async function awkwardWorkspace(): Promise<Session> {
  const session = await openSession();
  await addFile(session, textFile("orders.csv", ORDERS));
  await addFile(session, textFile("empty.csv", "a,b\n"));
  const doubles = ["0.1", "-0.0", null, "1e-320", "1.7976931348623157e308", "0.30000000000000004", "5"];
  const rows = TEXTS.map((text, i) => [text, doubles[i], `0${i}:30:00.25`]);
  await addParquet(session, "raw texts", { 'the "{{ text }}"': "VARCHAR", double: "DOUBLE", time: "TIME" }, rows);
  addParameter(session, { name: "rate", value: parameterValue("number", "-0.10") });
  addParameter(session, { name: "n", value: parameterValue("number", "2") });
  addParameter(session, { name: "A text", value: parameterValue("text", `\0${JINJA}`) });
  addParameter(session, { name: "whence", value: parameterValue("choice", "no", ["no", "007"]) });
  addParameter(session, { name: "on", value: parameterValue("boolean", "true") });
  addParameter(session, { name: "from", value: parameterValue("date", "2026-07-31") });
  setCells(session, { ...CELLS, ...UNRUNNABLE });
  const report = newReport("July's {{ report }}", "We took {{ constant.one }} of {{ discovered.n }}.");
  session.edit({ kind: "add", nodes: [report, newWaitingSource("awaited")] });
  for (const name of ["orders", "Paid Orders", "rate", report.name])
    session.edit({ kind: "describe", node: idOf(session, name), description: `${JINJA}.print e;\n` });
  addChecks(session);
  await runStale(session);
  const notFresh = Object.entries(statesOf(session)).filter(([, state]) => state !== "fresh");
  expect(notFresh.map(([name]) => name)).toEqual([...Object.keys(UNRUNNABLE), "awaited"]);
  return session;
}
