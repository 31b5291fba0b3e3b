import { expect, test } from "vitest";
import type { TablePair } from "../../../src/engine/row-equality.ts";
import { areCopiesOf } from "../../../src/engine/short-tables.ts";
import { compareTables } from "../../../src/features/compare/queries/diff.ts";
import { listDiffRows } from "../../../src/features/compare/rows.ts";
import { firstUnequalRows, sameInAnyOrder } from "../../../src/features/verify/unequal-rows.ts";
import { compare, engine, signal, tableOf } from "./tables.ts";

/** More columns than any one query takes. */
const WIDTH = 300;

/** Six rows, whose columns all hold `fill` but for those that are `given` by their place. */
function wide(fill: string, given: Record<number, string>) {
  const columns = Array.from({ length: WIDTH }, (_, at) => `${given[at] ?? fill} AS v${at}`);
  return `SELECT ${columns} FROM range(6) t(i)`;
}

test("a key is found in the last column, and edits are told exactly in every band of columns", async () => {
  const key = { [WIDTH - 1]: "'k' || i" };
  const before = wide("'same'", { ...key, 0: "''", 127: "'nan'::DOUBLE", 128: "[1, NULL]", 256: "1.5" });
  const after = wide("'same'", {
    ...key,
    0: "if(i = 0, NULL, '')",
    127: "if(i = 1, 0, 'nan'::DOUBLE)",
    128: "if(i IN (1, 2), [1], [1, NULL])",
    256: "if(i = 3, 1.501, 1.500)",
  });
  const diff = await compareTables(engine, await tableOf(before), await tableOf(after), { kind: "source" }, signal);
  expect([diff.key.columns, diff.unchanged]).toEqual([["v299"], 2]);
  const { columns, rows } = await listDiffRows(engine, diff, "edited").read(0, 10, signal);
  const counted = columns.flatMap(({ name, edits }) => (edits > 0 ? `${name} ${edits}` : []));
  expect(counted).toEqual(["v0 1", "v127 1", "v128 2", "v256 1"]);
  const edits = rows.map(({ values }) => values.flatMap((each) => ("was" in each ? [[each.was, each.value]] : [])));
  expect(edits).toEqual([
    [["", null]],
    [
      ["nan", "0.0"],
      ["[1, NULL]", "[1]"],
    ],
    [["[1, NULL]", "[1]"]],
    [["1.5", "1.501"]],
  ]);
  await diff.release();

  const whole = await compare(before, after, { chosen: null });
  expect([whole.removed, whole.added, whole.edited]).toEqual([[0, 1, 2, 3], [0, 1, 2, 3], []]);
});

test("of hundreds of unique columns, one that is named like a key is tried wherever it stands", async () => {
  const table = (word: string) => wide(`'${word}' || i`, { 250: "'k' || i" }).replace("AS v250", "AS order_id");
  const { key, edited } = await compare(table("old"), table("new"));
  expect(key.columns).toEqual(["order_id"]);
  expect(edited).toHaveLength(6);
});

test("verifying finds the first unequal rows across all columns, and tells another order from other values", async () => {
  const own = await tableOf(wide("i", {}));
  const beside = async (query: string): Promise<TablePair> => ({
    tables: [own.table, (await tableOf(query)).table],
    columns: own.columns,
  });
  const edited = await beside(wide("i", { 0: "if(i > 2, 9, i)", 299: "if(i = 1, NULL, i)" }));
  const found = await firstUnequalRows(engine, edited, 2, signal);
  expect(found.map(({ rowid, values: [was, is] }) => [rowid, was[299], is[0], is[299]])).toEqual([
    [1, "1", "1", null],
    [3, "3", "9", "3"],
  ]);
  expect(await sameInAnyOrder(engine, await beside(wide("5 - i", {})), signal)).toBe(true);
  expect(await sameInAnyOrder(engine, await beside(wide("5 - i", { 299: "i" })), signal)).toBe(false);
});

test("a short table's copies are compared in every band of columns", async () => {
  const own = await tableOf(wide("i", {}));
  const areCopies = async (...queries: string[]) =>
    areCopiesOf(
      engine,
      own.table,
      await Promise.all(queries.map(async (each) => (await tableOf(each)).table)),
      own.columns,
    );
  expect(await areCopies(wide("i", {}), wide("i", {}))).toBe(true);
  for (const at of [0, 128, 299]) expect(await areCopies(wide("i", {}), wide("i", { [at]: "i % 5" }))).toBe(false);
});
