import { expect, test } from "vitest";
import { examineNow } from "../../../src/features/cautions/examine.ts";
import { cautionRows } from "../../../src/features/cautions/rows.ts";
import { getNode } from "../../../src/model/workspace.ts";
import { idOf } from "../../support/session.ts";
import { shop, tableCount } from "../follow/tables.ts";

const TAGGED = "FROM orders JOIN tags USING (id)";
const KNOWN = "FROM orders JOIN (FROM customers WHERE credit > 0) USING (customer)";
const SHARES = "FROM (VALUES ('ann', 'x', 0.5), ('ann', 'y', 0.5), ('bob', 'x', 1)) t(customer, team, share)";
const RATES = "FROM (VALUES ('ann', 0.9), ('ann', 0.9), ('bob', 1.1)) t(customer, rate)";

async function found(cells: string | Record<string, string>) {
  const session = await shop(typeof cells === "string" ? { result: cells } : cells);
  const { cautions, gaps } = await examineNow(session.snapshot, idOf(session, "result"));
  expect(gaps).toEqual([]);
  return cautions.map(({ code, node }) => `${getNode(session.workspace, node).name} ${code}`);
}

test.each<string | Record<string, string>>([
  `SELECT sum(amount) ${TAGGED}`,
  `SELECT customer, round(sum(amount) / 1000, 2), sum(amount * id) ${TAGGED} GROUP BY 1;`,
  `SELECT sum(abs(amount)) ${TAGGED}`,
  `SELECT sum(amount) * max(id) ${TAGGED}`,
  "SELECT avg(o.amount) FROM tags JOIN orders o USING (id)",
  `SELECT sum(credit) ${KNOWN}`,
  `WITH j AS (SELECT amount * 2 AS x, tag ${TAGGED}) SELECT sum(x) FROM (FROM j)`,
  `SELECT amount AS a, sum(a) OVER () ${KNOWN} JOIN tags USING (id)`,
  `SELECT *, sum(amount) OVER (ORDER BY id) ${TAGGED}`,
  `SELECT * REPLACE (sum(amount) OVER () AS amount) ${TAGGED}`,
  `SELECT sum(x) FROM (SELECT * RENAME (credit AS x) ${KNOWN})`,
  "SELECT sum(amount) FROM (orders JOIN tags USING (id)) j",
  "SELECT sum(amount) FROM orders o, tags t WHERE o.id = t.id",
  "SELECT sum(amount) FROM orders, unnest([id, 1]) u(n)",
  `SELECT sum(amount * credit) ${KNOWN} JOIN tags USING (id)`,
  `PIVOT (${TAGGED}) ON status USING sum(amount) GROUP BY customer`,
  "SELECT sum(s) FROM (SELECT customer, sum(amount) s FROM orders GROUP BY 1) JOIN orders USING (customer)",
  { lines: TAGGED, paid: "FROM lines WHERE status = 'paid'", result: "SELECT sum(amount) FROM paid" },
  { by_tag: `SELECT tag, sum(amount) s ${TAGGED} GROUP BY 1`, result: "SELECT sum(s) FROM by_tag" },
  { rates: RATES, result: "SELECT sum(amount * rate) FROM orders JOIN rates USING (customer)" },
  {
    rates: RATES,
    j: "SELECT amount / rate AS x FROM orders LEFT JOIN rates USING (customer)",
    result: "SELECT sum(x) FROM j",
  },
])("counts twice: %j", async (cells) => {
  expect(await found(cells)).toEqual(["result counted-twice"]);
});

test.each([
  [`SELECT count(*) AS n, sum(amount) AS total, total * 2 AS twice ${TAGGED}`, [1, 2]],
  [`SELECT id, sum(amount) OVER () AS total, total * 2 AS twice, amount ${TAGGED}`, [1, 2]],
])("a column that reads a sum by its alias counts twice as well: %s", async (result, columns) => {
  const session = await shop({ result });
  const { cautions } = await examineNow(session.snapshot, idOf(session, "result"));
  expect(cautions.map((caution) => caution.columns)).toEqual([columns]);
});

test.each([
  ["SELECT id, round(v, 2) AS v FROM rates", ["rates not-finite"]],
  ["SELECT sum(v) FROM rates", ["rates not-finite"]],
  ["SELECT v, 1 / (id - 2) AS w FROM rates", ["rates not-finite", "result not-finite"]],
  ["SELECT coalesce(NULL * v, 'nan') FROM rates", ["rates not-finite", "result not-finite"]],
])("an infinite value has its caution where it can arise: %s", async (result, cautions) => {
  expect(await found({ rates: "SELECT id, 1 / (id - 3) AS v FROM orders", result })).toEqual(cautions);
});

test.each<string | Record<string, string>>([
  TAGGED,
  `SELECT region, sum(amount), count(*) ${KNOWN} GROUP BY ROLLUP (region)`,
  `SELECT tag, sum(amount) ${TAGGED} GROUP BY 1`,
  `SELECT sum(amount * credit) ${KNOWN}`,
  `SELECT count(*), count(amount), sum(CASE WHEN amount > 5 THEN 1 END) ${TAGGED}`,
  `SELECT count(DISTINCT id), max(amount), sum(DISTINCT amount), median(amount) ${TAGGED}`,
  `SELECT sum(amount) ${TAGGED} WHERE tag = 'gift'`,
  `SELECT sum(amount) FILTER (tag = 'gift') ${TAGGED}`,
  `SELECT sum(amount) FROM (SELECT DISTINCT id, amount ${TAGGED})`,
  `SELECT sum(a) FROM (SELECT id, max(amount) a ${TAGGED} GROUP BY 1)`,
  `SELECT sum(amount) FROM (${TAGGED} QUALIFY row_number() OVER (PARTITION BY id ORDER BY tag) = 1)`,
  `SELECT sum(amount / n) FROM (SELECT *, count(*) OVER (PARTITION BY id) n ${TAGGED})`,
  "SELECT sum(amount) FROM orders SEMI JOIN tags USING (id)",
  `SELECT avg(running) FROM (SELECT sum(amount) OVER (ORDER BY id) running ${KNOWN})`,
  "SELECT a.id, sum(b.amount) FROM orders a JOIN orders b ON b.id <= a.id GROUP BY 1",
  "SELECT id, amount / total FROM orders, (SELECT sum(amount) total FROM orders)",
  "SELECT sum(amount / total) FROM orders, (SELECT sum(amount) total FROM orders)",
  { shares: SHARES, result: "SELECT sum(amount * share) FROM orders JOIN shares USING (customer)" },
  { shares: SHARES, j: "FROM orders JOIN shares USING (customer)", result: "SELECT sum(amount * share) FROM j" },
  "PIVOT orders ON coalesce(status, 'none') USING sum(amount)",
  "PIVOT orders ON status IN ('paid', 'open', NULL) USING sum(amount)",
  "FROM tags WHERE tag NOT IN (SELECT status FROM orders WHERE status IS NOT NULL)",
  "FROM tags WHERE tag IN (SELECT status FROM orders)",
  "SELECT amount / nullif(id - 2, 0) FROM orders",
])("raises no doubt: %j", async (cells) => {
  expect(await found(cells)).toEqual([]);
});

const LOOKUP = "FROM orders o JOIN customers c ON o.customer = c.customer";
const BALANCES = "SELECT customer, sum(amount)::DECIMAL(18, 2) AS balance FROM orders GROUP BY 1";

test.each<string | Record<string, string>>([
  `SELECT region, sum(amount) ${LOOKUP} GROUP BY 1`,
  `${LOOKUP} WHERE status = 'paid' AND region = 'north'`,
  `${LOOKUP} AND c.credit > 150`,
  "FROM customers JOIN orders USING (customer)",
  "FROM orders NATURAL JOIN customers",
  "FROM orders LEFT JOIN tags USING (id) JOIN customers USING (customer)",
  `WITH j AS (${LOOKUP}) SELECT sum(amount) FROM j`,
  {
    clean: "SELECT trim(customer) AS customer, region FROM customers",
    result: "FROM orders JOIN clean USING (customer)",
  },
  { balances: BALANCES, result: "FROM balances JOIN customers USING (customer)" },
])("a lookup leaves out the customer that it lacks: %j", async (cells) => {
  expect(await found(cells)).toEqual(["result join-drops-rows"]);
});

test.each<string | Record<string, string>>([
  "FROM orders LEFT JOIN customers USING (customer)",
  "FROM orders SEMI JOIN customers USING (customer)",
  `${LOOKUP} WHERE o.customer <> 'zed'`,
  `${LOOKUP} AND amount < 40 AND region = 'north'`,
  "FROM orders JOIN (FROM customers WHERE region = 'north') USING (customer)",
  "FROM orders a JOIN orders b ON b.id = a.id + 1",
  "SELECT (SELECT count(*) FROM orders o JOIN customers c ON o.customer = c.customer AND o.id = t.id) FROM tags t",
  { north: "FROM customers WHERE region = 'north'", result: "FROM orders JOIN north USING (customer)" },
  { names: "SELECT customer FROM customers", result: "FROM orders JOIN names USING (customer)" },
])("a join that filters raises no doubt: %j", async (cells) => {
  expect(await found(cells)).toEqual([]);
});

test("a total that is doubled above has its caution there alone", async () => {
  const totals = `SELECT customer, sum(amount) s ${TAGGED} GROUP BY 1`;
  expect(await found({ totals, result: "SELECT sum(s) FROM totals" })).toEqual(["totals counted-twice"]);
});

test.each([
  [`SELECT sum(amount) AS v ${TAGGED}`, "v counts 1 row of orders more than once, since a join repeats it.", ["2"]],
  ["PIVOT orders ON status USING sum(amount) GROUP BY customer", "PIVOT leaves out 1 row with no status.", ["6"]],
  [LOOKUP, "The join leaves out 1 row of orders with no match in customers.", ["5"]],
  ["PIVOT orders ON customer, status USING sum(amount)", "PIVOT leaves out 1 row", ["6"]],
  ["FROM orders PIVOT (sum(amount) FOR status IN ('paid', 'open'))", "PIVOT leaves out 1 row", ["6"]],
  ["FROM tags WHERE tag NOT IN (SELECT status FROM orders)", "status is NULL in 1 row of orders", ["6"]],
  ["FROM tags WHERE NOT (tag IN (SELECT status FROM orders))", "status is NULL in 1 row of orders", ["6"]],
  ["FROM tags WHERE tag NOT IN ('gift', NULL)", "its list holds NULL", undefined],
  ["SELECT id, (id - 3) / (id - 3) AS v FROM orders", "v is infinite or not a number in 1 row.", ["3"]],
])("%s opens its rows, and leaves nothing behind", async (sql, words, ids) => {
  const session = await shop({ result: sql });
  const before = await tableCount(session);
  const { cautions } = await examineNow(session.snapshot, idOf(session, "result"));
  expect(cautions.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  const rows = cautions[0].opens && (await cautionRows(session.snapshot, cautions[0]));
  expect((await rows?.viewable.read(0, 9))?.rows.map(([id]) => id)).toEqual(ids);
  await rows?.release();
  expect(await tableCount(session)).toBe(before);
});
