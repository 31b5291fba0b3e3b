import fc from "fast-check";
import { expect, test } from "vitest";
import type { Catalog } from "../../../src/sql/assist/catalog.ts";
import { suggest } from "../../../src/sql/assist/complete.ts";
import { findProblems } from "../../../src/sql/assist/problems.ts";
import { formatSql } from "../../../src/ui/editor/format.ts";

const columns = (...names: string[]) => names.map((name) => ({ name, type: "VARCHAR" }));
const catalog: Catalog = {
  tables: [
    { name: "orders", kind: "source", columns: columns("id", "id_old", "amount", "Unit Price", "2024_total") },
    { name: "people", kind: "source", columns: columns("age", "group") },
    { name: "01_clean_orders", kind: "cell", columns: columns("net") },
    { name: "02_report", kind: "cell", columns: undefined, isDownstream: true },
  ],
  parameters: ["month"],
  functions: [{ name: "round", givesTable: false, signatures: ["round(x)"], description: "" }],
};
const suggestAt = (marked: string) => suggest(marked.replace("|", ""), marked.indexOf("|"), catalog);

test.each([
  ["FROM 0|", ['"01_clean_orders"']],
  ["FROM people, cle|", ['"01_clean_orders"']],
  ["FROM ord|", ["orders", '"01_clean_orders"']],
  ["SELECT am| FROM orders", ["amount"]],
  ["SELECT p.| FROM orders o JOIN people AS p ON true", ["age", '"group"']],
  ["SELECT o.20| FROM orders o", ['"2024_total"']],
  ["FROM orders WHERE round(pri|", ['"Unit Price"']],
  ["WITH c AS (SELECT id, sum(amount) total, n: 1 FROM orders) SELECT c.| FROM c", ["id", "total", "n"]],
  ["WITH c(x) AS (FROM people) FROM c WHERE c.|", ["x", '"group"']],
  ["WITH paid AS (FROM people) FROM pa|", ["paid"]],
  ["WITH c AS (SELECT ag| FROM people) FROM orders", ["age"]],
  ["SELECT s.| FROM (SELECT * EXCLUDE (age) FROM people) s", ['"group"']],
  ["FROM orders o WHERE EXISTS (FROM people WHERE age = o.am|", ["amount"]],
  ["SELECT id FROM orders UNION ALL SELECT a| FROM people", ["age", "ALL"]],
  ["SELECT sum(age) AS years FROM people ORDER BY ye|", ["years"]],
  ["PIVOT people ON gr|", ['"group"']],
  ["SELECT rou|", ["round()"]],
  ["SELECT getvariable('|')", ["'month'"]],
  ["SELECT mon|", ["getvariable('month')"]],
  ["FROM orders o|", undefined],
  ["SELECT id AS am| FROM orders", undefined],
  ["FROM orders LIMIT 20|", undefined],
  ["FROM orders -- WHERE am|", undefined],
  ["FROM orders WHERE id = 'am|'", undefined],
  ["FROM people|", undefined],
])("%s suggests %j", (marked, inserts) => {
  expect(suggestAt(marked)?.options.map(({ insert }) => insert)).toEqual(inserts);
});

test.each([
  ["FROM 01_|", 'FROM "01_clean_orders"'],
  ['FROM "01|" c', 'FROM "01_clean_orders" c'],
  ['FROM "01|', 'FROM "01_clean_orders"'],
  ['SELECT "ne| FROM "01_clean_orders"', 'SELECT "net" FROM "01_clean_orders"'],
  ['SELECT "Unit P|" FROM orders', 'SELECT "Unit Price" FROM orders'],
])("%s completes to %s", (marked, completed) => {
  const sql = marked.replace("|", "");
  const { start, end, options } = suggestAt(marked)!;
  expect(sql.slice(0, start) + options[0].insert + sql.slice(end)).toBe(completed);
});

test.each([
  ["FROM orders ORDER BY id|", true],
  ["FROM orders ORDER BY i|", false],
  ["FROM 01_clean_orders|", false],
])("in %s the word is finished: %s", (marked, isFinished) => {
  expect(suggestAt(marked)?.isFinished).toBe(isFinished);
});

test.each([
  ["", []],
  ["SELECT 1x, 1_000 FROM orders;", []],
  ["FROM 01_clean_orders", [["01_clean_orders", '"01_clean_orders"']]],
  ["FROM 01_claen_orders", [["01_claen_orders", '"01_clean_orders"']]],
  ["SELECT 2024_total FROM orders", [["2024_total", '"2024_total"']]],
  ["FROM clean_orders", [["clean_orders", '"01_clean_orders"']]],
  ["FROM odrers, nothing_like_it", [["odrers", "orders"], ["nothing_like_it"]]],
  ["WITH paid AS (FROM orders) FROM piad", [["piad", "paid"]]],
  ['FROM "02_report"', [['"02_report"']]],
  ["SELECT getvariable('mnth')", [["'mnth'", "'month'"]]],
  ["SELECT sum(id FROM orders", [["("]]],
  ["SELECT 1; SELECT 2", [[";"]]],
  ["SELECT 'open", [["'open"]]],
  ["FROM orders WHERE [Unit Price] > 1", [["[Unit Price]", '"Unit Price"']]],
  ["SELECT sum(o.unit price) FROM orders o", [["unit price", '"Unit Price"']]],
  ["SELECT Unit Price FROM orders", [["Unit Price", '"Unit Price"']]],
  ["SELECT unit price FROM people", []],
  ["SELECT \"Unit Price\", 'Unit Price', unit prices FROM orders", []],
  ["SELEC 1", [["SELEC"]]],
  ["FROM orders WHERE", [["WHERE"]]],
  ["FROM read_csv('a.csv')", [["read_csv"]]],
])("the faults of %j and their fixes are %j", (sql, faults) => {
  expect(findProblems(sql, catalog).map(({ start, end, fixes }) => [sql.slice(start, end), ...fixes])).toEqual(faults);
});

test("any text gives places that lie inside it", () => {
  const words = `WITH c AS ( ) SELECT * FROM orders o . , JOIN UNION " ' 01_x : ; --`.split(" ");
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 16 }).map((parts) => parts.join(" "));
  const law = fc.property(texts, fc.nat(), (sql, n) => {
    const list = suggest(sql, n % (sql.length + 1), catalog, true);
    for (const { start, end } of [...findProblems(sql, catalog), ...(list ? [list] : [])]) {
      expect(0 <= start && start <= end && end <= sql.length).toBe(true);
    }
  });
  fc.assert(law, { seed: 5, numRuns: 1000 });
});

test("formatting lays a query out, and keeps its comments", async () => {
  expect(await formatSql(`select a,"B c" -- why\nfrom t where x='a  b'`)).toBe(
    `select\n  a,\n  "B c" -- why\nfrom\n  t\nwhere\n  x = 'a  b'`,
  );
});

test.each(["SELECT (1", "SELECT 'open", "SELECT 1_000", "SELECT 'a'\n'b'"])(
  "formatting %j keeps its values or refuses",
  async (sql) => {
    const outcome = await formatSql(sql).catch((error) => error.code);
    expect(outcome).toMatch(/^cannot-format$|1_000$|'a'\n *'b'$/);
  },
);
