import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../../src/sql/grammar/parse.ts";
import { readReferences } from "../../../src/sql/references/references.ts";
import { checkSingleQuery } from "../../../src/sql/statements/single-query.ts";
import { contains } from "../../../src/sql/tokens.ts";
import { childrenOf, walk, type SqlNode } from "../../../src/sql/tree/walk.ts";
import { brokenText } from "./broken-text.ts";
import { useOracle } from "./oracle.ts";
import { QUERIES } from "./queries.ts";

const oracle = useOracle();

function nodesOf(sql: string) {
  const parsed = parse(sql);
  if (!parsed.ok) throw new Error(`${parsed.message} at ${parsed.span.start} of ${sql}`);
  const nodes: SqlNode[] = [];
  walk(parsed.query, (node) => nodes.push(node));
  return nodes;
}

function expectNestedSpans(sql: string) {
  for (const node of nodesOf(sql)) {
    let end = node.start;
    for (const child of childrenOf(node)) {
      expect(contains(node, child) && child.start >= end && child.end > child.start, `${child.kind} in ${sql}`).toBe(
        true,
      );
      end = child.end;
    }
  }
}

test.each(QUERIES)("parses %s", (sql) => expectNestedSpans(sql));

test("spans are exact, in UTF-16 units", () => {
  const sql = "SELECT '😀' /* c */ AS a , n: f( x ) FROM t u WHERE ( b ) ;";
  expect(
    nodesOf(sql)
      .slice(2)
      .map(({ kind, start, end }) => `${kind} ${sql.slice(start, end)}`),
  ).toEqual([
    "select-list SELECT '😀' /* c */ AS a , n: f( x )",
    "item '😀' /* c */ AS a",
    "literal '😀'",
    "item n: f( x )",
    "call f( x )",
    "column x",
    "from FROM t u",
    "named-table t u",
    "where WHERE ( b )",
    "parenthesized ( b )",
    "column b",
  ]);
});

test("operators group as they do in the engine", async () => {
  const number = fc.constantFrom("1", "2", "3", "- 2", "4::INT");
  const chain = (operand: fc.Arbitrary<string>, operators: string[]) =>
    fc
      .tuple(operand, fc.array(fc.tuple(fc.constantFrom(...operators), operand), { maxLength: 3 }))
      .map((parts) => parts.flat(2).join(" "));
  const sum = chain(number, ["+", "-", "*", "//", "%", "&", "|"]);
  const comparison = fc.tuple(
    fc.constantFrom("", "NOT"),
    sum,
    fc.constantFrom("<", "=", "BETWEEN 0 + 1 AND", "IS DISTINCT FROM"),
    sum,
  );
  const condition = chain(
    comparison.map((parts) => parts.join(" ")),
    ["AND", "OR"],
  );
  for (const expression of fc.sample(fc.oneof(sum, condition), { seed: 4, numRuns: 150 })) {
    const sql = `SELECT ${expression}`;
    const characters = [...sql];
    for (const { start, end } of nodesOf(sql).filter(({ kind }) => kind === "operation")) {
      characters[start] = `(${characters[start]}`;
      characters[end - 1] += ")";
    }
    expect(await oracle.query(characters.join("")), sql).toEqual(await oracle.query(sql));
  }
}, 60_000);

test("says where it gave up", () => {
  expect(parse("SELECT a + FROM t")).toMatchObject({ ok: false, span: { start: 11, end: 15 } });
});

test("returns on any text, and any tree has nested spans", () => {
  fc.assert(
    fc.property(brokenText, (sql) => void (parse(sql).ok && expectNestedSpans(sql))),
    { seed: 5, numRuns: 3000 },
  );
});

test.each([
  "(",
  "[",
  "- ",
  "NOT ",
  "f(",
  "(SELECT ",
  "(FROM ",
  "CASE WHEN ",
  "x -> ",
  "1 + ",
  "a.f().",
  "{a: ",
  "any(",
  "interval (",
  "1 UNION SELECT ",
  "a JOIN ",
])("gives up on %j repeated without end", (piece) => {
  for (const opening of ["SELECT ", "FROM "]) expect(parse(`${opening}${piece.repeat(10_000)}x`).ok).toBe(false);
});

const SHARED = new URL("../../../../shared/data/", import.meta.url);
test("parses every shared lineage and trace case", ({ skip }) => {
  skip(!fs.existsSync(SHARED), "../shared is not there");
  const read = (file: string) => JSON.parse(fs.readFileSync(new URL(file, SHARED), "utf8")).cases;
  const lineage = read("lineage-cases.json");
  const cells = [...lineage, ...read("trace-cases.json").flatMap(({ cells }) => cells)];
  expect(cells.length).toBeGreaterThan(100);
  for (const { sql } of cells) {
    expectNestedSpans(sql);
    expect.soft(checkSingleQuery(sql), sql).toMatchObject({ ok: true });
  }
  for (const { sql, tables } of lineage) {
    const names = readReferences(sql).tables.map(({ name }) => name.toLowerCase());
    expect.soft(new Set(names), sql).toEqual(new Set(tables.map((name) => name.toLowerCase())));
  }
});
