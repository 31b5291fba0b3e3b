import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprint } from "../../../src/sql/references/fingerprint.ts";
import { foldName, quoteName } from "../../../src/sql/names.ts";
import { renameObstacle, renameReferences } from "../../../src/sql/references/rename.ts";
import { tokenize } from "../../../src/sql/tokens.ts";
import { brokenText } from "./broken-text.ts";
import { useOracle } from "./oracle.ts";
import { QUERIES } from "./queries.ts";

const oracle = useOracle();
const printOf = (sql: string, table = "orders", parameter = "rate") => {
  const ids = new Map([
    [foldName(table), "t1"],
    ["people", "t2"],
    [parameter, "p1"],
  ]);
  return fingerprint(sql, (name) => ids.get(foldName(name)));
};

async function expectSameAfterRename(sql: string, to: string) {
  const renamed = renameReferences(sql, "orders", to, "table");
  expect(printOf(renamed, to), renamed).toBe(printOf(sql));
  expect(await oracle.run(renamed, `ALTER VIEW orders RENAME TO ${quoteName(to)}`), renamed).toEqual(
    await oracle.run(sql),
  );
}

test.each(QUERIES)("a rename keeps the result and the fingerprint of %s", async (sql) => {
  for (const to of ["paid", "July's orders.v2", "ORDERS"]) {
    expect(renameObstacle(sql, "orders", to)).toBeUndefined();
    await expectSameAfterRename(sql, to);
  }
});

test("a new name that the query already uses keeps its meaning, or is refused", async () => {
  const cases = fc.constantFrom(...QUERIES).chain((sql) => {
    const words = tokenize(sql).filter(({ kind, key }) => kind === "word" && key !== "people");
    return fc.tuple(fc.constant(sql), fc.constantFrom('a"b', ...words.map(({ value }) => value)));
  });
  const followed = fc
    .sample(cases, { seed: 6, numRuns: 300 })
    .filter(([sql, to]) => !renameObstacle(sql, "orders", to));
  expect(followed.length).toBeGreaterThan(285);
  for (const [sql, to] of followed) await expectSameAfterRename(sql, to);
}, 120_000);

test.each([
  ["FROM orders WHERE orders.id = 1 -- orders", 'FROM "July orders" WHERE "July orders".id = 1 -- orders'],
  ["SELECT sum(orders.amount) FROM orders", 'SELECT sum(orders.amount) FROM "July orders" AS orders'],
  ["WITH orders AS (FROM orders) FROM orders", 'WITH orders AS (FROM "July orders") FROM orders'],
  ["SELECT orders.id, + FROM orders", 'SELECT "July orders".id, + FROM "July orders"'],
])("rewrites no more than it must in %s, and renaming back restores it", (sql, renamed) => {
  expect(renameReferences(sql, "orders", "July orders", "table")).toBe(renamed);
  expect(renameReferences(renamed, "July orders", "orders", "table")).toBe(sql);
});

test("a parameter's rename keeps the result and the fingerprint", async () => {
  const sql = "SELECT 'rate' AS rate, id * getvariable('RATE') AS gross FROM orders";
  const renamed = renameReferences(sql, "rate", "it's", "parameter");
  expect(await oracle.run(renamed, `SET VARIABLE "it's" = 2`)).toEqual(await oracle.run(sql));
  expect(renamed).not.toContain("RATE");
  expect(printOf(renamed, "orders", "it's")).toBe(printOf(sql));
});

test.each([
  ["SELECT (SELECT count(*) FROM orders)", "orders", "table"],
  ["SELECT 2 * getvariable('rate')", "rate", "parameter"],
] as const)("objects where a column is named after the reference: %s", (sql, from, kind) => {
  expect(renameObstacle(sql, from, "other", kind)).toMatch(/Name it with AS/);
});

test("comments, white space, closing semicolons and the case of keywords leave the fingerprint alone", () => {
  for (const sql of QUERIES) {
    const spread = tokenize(sql)
      .map(({ text }) => text)
      .join(" /* c */\n\t");
    expect(printOf(`-- note\n${spread} ; ;`)).toBe(printOf(sql));
  }
  expect(printOf("select id from orders order by 1 desc")).toBe(printOf("SELECT id FROM orders ORDER BY 1 DESC"));
});

test.each([
  ["SELECT 1 AS a", "SELECT 1 AS A"],
  ["SELECT 1 AS from", "SELECT 1 AS FROM"],
  ["SELECT 1 e1", "SELECT 1e1"],
  ["SELECT 'a'", "SELECT x'a'"],
  ["SELECT ID + 1 FROM orders", "SELECT id + 1 FROM orders"],
  ["SELECT a FROM orders a", "SELECT b FROM orders b"],
  ["SELECT max(a.id) FROM orders a", "SELECT max(b.id) FROM orders b"],
  ["SELECT a.who FROM orders a, people b", "SELECT a.who FROM orders b, people a"],
  ["SELECT (SELECT max(id) FROM orders)", "SELECT (SELECT max(id) FROM ORDERS)"],
  ["SELECT (SELECT max(id) FROM orders)", "SELECT (SELECT max(id) FROM main.orders)"],
  ["SELECT getvariable('rate')", "SELECT getvariable('RATE')"],
])("%s and %s differ in result, so in fingerprint", async (a, b) => {
  expect(await oracle.run(a)).not.toEqual(await oracle.run(b));
  expect(printOf(a)).not.toBe(printOf(b));
});

test("the fingerprint tells which node a name stands for", () => {
  expect(fingerprint("FROM a", () => "one")).not.toBe(fingerprint("FROM a", () => "two"));
});

test("on any text, a rename of another name changes nothing, and no rename throws", () => {
  const property = fc.property(brokenText, (sql) => {
    expect(renameReferences(sql, "absent", "x", "table")).toBe(sql);
    expect(() => [
      printOf(renameReferences(sql, "orders", "x y", "table")),
      renameObstacle(sql, "orders", "id"),
    ]).not.toThrow();
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
