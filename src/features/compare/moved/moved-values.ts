import type { Engine } from "../../../engine/engine.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { Value } from "../../../model/table.ts";
import type { TableDiff } from "../queries/diff.ts";
import { equalSql } from "../queries/sides.ts";

/** By the later table's rowid: "added", or the row's earlier values by the later table's column. */
export type RowMarks = ReadonlyMap<number, "added" | ReadonlyMap<number, Value>>;

export interface MovedValues {
  count: number;
  /** Absent where they would be more than `most`. */
  marks?: RowMarks;
}

/** Reads the marks out of the engine, so that showing them holds no table there. */
export async function readMovedValues(
  engine: Engine,
  { before, after, columns, edited, added }: TableDiff,
  most: number,
  signal: AbortSignal,
): Promise<MovedValues> {
  const pairs = `${edited.table} e JOIN ${before.table.data} a ON a.rowid = e.old_rid JOIN ${after.table.data} b ON b.rowid = e.new_rid`;
  const differs = columns.shared.map((column) => `NOT ${equalSql([column], "a", "b")}`);
  const counting = `SELECT ${differs.map((test) => `count(CASE WHEN ${test} THEN 1 END)`).join(", ")} FROM ${pairs}`;
  const counts = edited.count > 0 ? (await engine.query(counting, signal))[0].map(Number) : [];
  const count = counts.reduce((sum, each) => sum + each, 0);
  if (count + added.count > most) return { count };

  const earlier = new Map<number, Map<number, Value>>();
  for (const [at, column] of columns.shared.entries()) {
    if (!counts[at]) continue;
    const sql = `SELECT e.new_rid, a.${columnAt(column.before.index)}::VARCHAR FROM ${pairs} WHERE ${differs[at]}`;
    for (const [rowid, value] of await engine.query(sql, signal)) {
      const row = earlier.get(Number(rowid)) ?? new Map<number, Value>();
      earlier.set(Number(rowid), row.set(column.after.index, value));
    }
  }
  const marks = new Map<number, "added" | Map<number, Value>>(earlier);
  for (const [rowid] of await engine.query(`SELECT rid FROM ${added.table}`, signal)) marks.set(Number(rowid), "added");
  return { count, marks };
}
