import { expect, test, vi } from "vitest";
import { looksOf } from "../../../src/features/looks/looks.ts";
import { idOf, reopen, textFile } from "../../support/session.ts";
import { formatsOf, labelsOf, openWhence } from "./support.ts";

const ORDERS = `id,region,day,amount,cost,usd,rate,units
1,North,2026-07-01,100.50,40.25,110.00,1.10,2
2,South,2026-08-01,200.00,90.00,230.00,1.15,3
`;
const [EUR, GOOD, USD, MONTH] = ["currency EUR", "currency EUR, higher is better", "currency USD", "date 'mmm yyyy'"];

async function orders() {
  const opened = await openWhence();
  const { whence, session } = opened;
  await whence.addFile(textFile("orders.csv", ORDERS));
  await whence.setColumnFormat("orders", "amount", { label: "Revenue", format: GOOD });
  await whence.setColumnFormat("orders", "cost", { format: "currency EUR, thousands" });
  await whence.setColumnFormat("orders", "usd", { format: USD });
  await whence.setColumnFormat("orders", "day", { format: MONTH });
  await whence.setColumnFormat("orders", "units", { format: "number, 0 decimals" });
  await whence.setColumnFormat("orders", "region", { label: "Sales area" });
  const ran = async (sql: string, name = "c") => {
    await whence.setCell(name, sql);
    expect((await whence.run()).failed).toEqual([]);
    return session.snapshot;
  };
  return { ...opened, ran };
}

const ROW_WISE = {
  amount: GOOD,
  "coalesce(amount, 0)": GOOD,
  "round(amount, 1)": GOOD,
  "amount::DOUBLE": GOOD,
  "amount + 5": GOOD,
  "greatest(amount, 150)": GOOD,
  "CASE WHEN usd > 120 THEN amount ELSE 0 END": GOOD,
  "CASE region WHEN 'North' THEN amount END": GOOD,
  "if(usd > 120, amount, NULL)": GOOD,
  "sum(amount) OVER (PARTITION BY usd ORDER BY day)": GOOD,
  "lag(amount, 1, 0) OVER (ORDER BY day)": GOOD,
  "(SELECT max(usd) FROM orders WHERE amount > 0)": USD,
  "-amount": EUR,
  "amount * -1": EUR,
  "amount - lag(amount) OVER (ORDER BY day)": EUR,
  "amount - cost": EUR,
  "amount + cost": EUR,
  "amount + usd": "",
  "amount + rate": "",
  "amount * rate": "",
  "amount * 1.1": "",
  "amount / 100": "",
  "amount / cost": "",
  "amount::VARCHAR": "",
  "sign(amount)": "",
  "coalesce(amount, usd)": "",
  "lag(amount, 1, usd) OVER (ORDER BY day)": "",
  "CASE WHEN amount > 0 THEN 1 ELSE 0 END": "",
  "CASE WHEN amount > 0 THEN amount ELSE usd END": "",
  "row_number() OVER (ORDER BY amount)": "",
  day: MONTH,
  "lag(day) OVER (ORDER BY id)": MONTH,
  "day + 1": "",
  "day + INTERVAL 3 HOUR": "",
  "day::TIMESTAMP": "",
  "last_day(day)": "",
  "coalesce(day, DATE '2026-01-15')": "",
};
const AGGREGATED = {
  "sum(amount)": GOOD,
  "sum(amount) FILTER (usd > 0)": GOOD,
  "min(amount)": GOOD,
  "avg(amount)": GOOD,
  "arg_max(usd, amount)": USD,
  "sum(amount) - sum(cost)": EUR,
  "max(day)": MONTH,
  "sum(units)": "number, 0 decimals",
  "avg(units)": "number",
  "count(amount)": "",
  "count(*)": "",
  "sum(amount) + count(*)": "",
  "sum(amount * rate)": "",
  "variance(amount)": "",
};

test("a format follows the expressions that keep a unit, and no others", async () => {
  const { ran } = await orders();
  for (const cases of [ROW_WISE, AGGREGATED]) {
    const expressions = Object.keys(cases);
    const snapshot = await ran(`SELECT ${expressions.map((each, at) => `${each} AS c${at}`).join(", ")} FROM orders`);
    const formats = await formatsOf(snapshot, "c");
    const words = (text: string) => text.replace(/^number, /, "");
    expect(Object.fromEntries(expressions.map((each, at) => [each, words(formats[at])]))).toEqual(
      Object.fromEntries(Object.entries(cases).map(([each, format]) => [each, words(format)])),
    );
  }
});

test("a format follows through the shapes of a query", async () => {
  const { ran } = await orders();
  const cases: [string, string[]][] = [
    ["SELECT * EXCLUDE (id, region, cost, rate, units) REPLACE (usd * rate AS usd) FROM orders", [MONTH, GOOD, ""]],
    ["WITH a(x) AS (SELECT usd FROM orders) SELECT x AS y, -y AS z FROM a", [USD, USD]],
    ["SELECT day, b.usd FROM orders a FULL JOIN orders b USING (day)", [MONTH, USD]],
    ["SELECT sum(COLUMNS('amount|usd')) FROM orders", [GOOD, USD]],
    ["SELECT amount, amount AS b, usd FROM orders UNION ALL SELECT cost, usd, NULL FROM orders", [EUR, "", USD]],
    ["SELECT usd FROM orders UNION ALL SELECT count(*) FROM orders", [""]],
    ["SELECT usd FROM orders UNION ALL SELECT 42", [""]],
    ["SELECT usd FROM orders EXCEPT SELECT amount FROM orders", [USD]],
    ["PIVOT orders ON region USING sum(usd) AS s, count(usd) AS n GROUP BY day", [MONTH, USD, "", USD, ""]],
    ["PIVOT orders ON region IN ('North') GROUP BY day", [MONTH, ""]],
    ["UNPIVOT (SELECT amount, cost FROM orders) ON amount, cost", ["", EUR]],
    ["UNPIVOT (SELECT amount, usd FROM orders) ON amount, usd", ["", ""]],
    [
      `WITH RECURSIVE r(n, a, b, s) AS (SELECT 1, amount, usd, usd FROM orders
       UNION ALL SELECT n + 1, b, a, s + 1 FROM r WHERE n < 3) FROM r`,
      ["", "", "", USD],
    ],
  ];
  for (const [sql, formats] of cases) expect(await formatsOf(await ran(sql), "c"), sql).toEqual(formats);
});

test("typed rows with no format of their own take that of the column that they are stacked with", async () => {
  const { ran, whence } = await orders();
  const columns = [
    { name: "day", type: "DATE" },
    { name: "usd", type: "DECIMAL(18,2)" },
    { name: "share", type: "DECIMAL(18,2)" },
  ];
  await whence.setTable("extra", { columns, rows: [["2026-08-31", "1.50", "0.1"]] });
  const stacked = "SELECT day, usd, share FROM extra UNION ALL SELECT day, usd, amount FROM orders";
  expect(await formatsOf(await ran(stacked), "c")).toEqual([MONTH, USD, ""]);
  await whence.setColumnFormat("extra", "usd", { format: EUR });
  expect(await formatsOf(await ran(stacked), "c")).toEqual([MONTH, "", ""]);
});

test("a label follows a column that keeps its name, and is never shared", async () => {
  const { ran, whence, session } = await orders();
  const kept = "SELECT coalesce(region, 'All') AS region, sum(amount) AS amount, max(amount) AS top FROM orders";
  expect(await labelsOf(await ran(`${kept} GROUP BY 1`), "c")).toEqual(["Sales area", "Revenue", undefined]);
  await whence.setColumnFormat("c", "top", { label: "Revenue" });
  expect(await labelsOf(session.snapshot, "c")).toEqual(["Sales area", undefined, "Revenue"]);
  for (const sql of ["amount - cost AS amount", "count(amount) AS amount", "amount, cost AS revenue"]) {
    expect((await labelsOf(await ran(`SELECT ${sql} FROM orders`), "c"))[0], sql).toBeUndefined();
  }
});

test("an own look wins part by part, and an inherited part says where it was set", async () => {
  const { ran, whence, session } = await orders();
  await ran("SELECT amount FROM orders", "a");
  await ran("SELECT sum(amount) AS amount FROM a", "b");
  const look = async () => (await looksOf(session.snapshot, idOf(session, "b")))[0];
  expect((await look()).from).toEqual({ label: "orders.amount", format: "orders.amount" });
  await whence.setColumnFormat("a", "amount", { format: "plain" });
  await whence.setColumnFormat("b", "amount", { label: "Total" });
  expect(await look()).toEqual({ label: "Total", format: { style: "plain" }, from: { format: "a.amount" } });
});

test("old rows keep their currency when the SQL is edited, also after a reload and in a past run", async () => {
  const { ran, whence, session } = await orders();
  await ran("SELECT id, amount AS x FROM orders");
  const [run] = session.snapshot.runs;
  await whence.setCell("c", "SELECT usd AS x FROM orders");
  await whence.rename("orders", "sales");
  const later = await reopen(session);
  expect(await formatsOf(later.snapshot, "c")).toEqual(["", GOOD]);
  const past = later.snapshot.openPast(run.id);
  expect(await formatsOf(past.snapshot, "c")).toEqual(["", GOOD]);
  await past.close();
});

test("the engine is asked once for a result, and not at all where nothing above has a look", async () => {
  const { ran, whence, session } = await orders();
  await whence.addFile(textFile("bare.csv", "n\n1\n"));
  await ran("FROM bare", "b");
  await ran("SELECT usd FROM orders");
  expect(await formatsOf(session.snapshot, "c")).toEqual([USD]);
  await whence.setColumnFormat("orders", "usd", { format: "currency CAD" });
  await whence.setCell("c", "SELECT usd FROM orders WHERE");
  const touched = vi.fn(() => session.snapshot.engine);
  const watched = Object.defineProperty({ ...session.snapshot }, "engine", { get: touched });
  expect([await formatsOf(watched, "b"), await formatsOf(watched, "c")]).toEqual([[""], ["currency CAD"]]);
  expect(touched).not.toHaveBeenCalled();
});

test("where the engine fails, a column has its own look, and the next call tries again", async () => {
  const { ran, whence, session } = await orders();
  await ran("SELECT usd FROM orders");
  await whence.setColumnFormat("c", "usd", { label: "Dollars" });
  const broken = Object.defineProperty({ ...session.snapshot }, "engine", { value: undefined });
  expect(await looksOf(broken, idOf(session, "c"))).toEqual([{ label: "Dollars" }]);
  expect(await formatsOf(session.snapshot, "c")).toEqual([USD]);
});

test("a received workspace shows its formats, and none of its SQL runs for that", async () => {
  const { ran, whence, manager } = await orders();
  await ran("PIVOT orders ON region USING sum(usd) GROUP BY day");
  await whence.openBundle(await whence.exportBundle());
  const { snapshot } = manager.session;
  const find = vi.spyOn(snapshot.tables, "find");
  expect(await formatsOf(snapshot, "c")).toEqual([MONTH, USD, USD]);
  expect(find).not.toHaveBeenCalled();
});
