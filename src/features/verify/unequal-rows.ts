import { bandsOf, selectInBands } from "../../engine/bands.ts";
import type { Engine } from "../../engine/engine.ts";
import { differsSql, valueForms, type TablePair } from "../../engine/row-equality.ts";
import { columnAt, type StoredTable } from "../../engine/stored-table.ts";
import type { Value } from "../../model/table.ts";

export interface UnequalRow {
  rowid: number;
  values: [Value[], Value[]];
}

/** The first places at which both tables have a row, and not the same one. */
export async function firstUnequalRows(
  engine: Engine,
  { tables: [a, b], columns }: TablePair,
  limit: number,
  signal: AbortSignal,
): Promise<UnequalRow[]> {
  const numbered = ({ data }: StoredTable): string => `(SELECT rowid AS place, * FROM ${data})`;
  const tests = columns.map(
    ({ type }, i) => `WHEN ${differsSql(`a.${columnAt(i)}`, type, `b.${columnAt(i)}`)} THEN true`,
  );
  const places = new Set<number>();
  for (const band of bandsOf(tests)) {
    const found = await engine.query(
      `SELECT a.place FROM ${numbered(a)} a POSITIONAL JOIN ${numbered(b)} b
       WHERE a.place IS NOT NULL AND b.place IS NOT NULL AND CASE ${band.join(" ")} END LIMIT ${limit}`,
      signal,
    );
    for (const [place] of found) places.add(Number(place));
  }
  const rowids = [...places].sort((x, y) => x - y).slice(0, limit);
  if (rowids.length === 0) return [];

  const read = ({ data }: StoredTable): Promise<Value[][]> =>
    selectInBands(
      columns.map((_, i) => `${columnAt(i)}::VARCHAR`),
      (list) =>
        engine.query(`SELECT ${list} FROM ${data} WHERE rowid IN (${rowids.join(", ")}) ORDER BY rowid`, signal),
    );
  const [inA, inB] = [await read(a), await read(b)];
  return rowids.map((rowid, at) => ({ rowid, values: [inA[at], inB[at]] }));
}

/** Whether two tables hold each row equally often. EXCEPT ALL would take a gigabyte for 2,000 columns. */
export async function sameInAnyOrder(
  engine: Engine,
  { tables: [a, b], columns }: TablePair,
  signal: AbortSignal,
): Promise<boolean> {
  const values = columns.flatMap(({ type }, i) => valueForms(columnAt(i), type)).join(", ");
  const both = `SELECT 1 AS side, * FROM ${a.data} UNION ALL SELECT -1, * FROM ${b.data}`;
  const uneven = await engine.query(`SELECT 1 FROM (${both}) GROUP BY ${values} HAVING sum(side) <> 0 LIMIT 1`, signal);
  return uneven.length === 0;
}
