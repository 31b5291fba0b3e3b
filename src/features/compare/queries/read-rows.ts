import { selectInBands } from "../../../engine/bands.ts";
import type { Engine } from "../../../engine/engine.ts";
import type { ScopeTable } from "../../../engine/scope.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { Value } from "../../../model/table.ts";
import type { Side } from "../changes/columns.ts";
import type { TableDiff } from "./diff.ts";
import { equalSql } from "./sides.ts";

export type RowChange = "removed" | "edited" | "added";

export interface ReadRow {
  rowid: number;
  values: Value[];
  /** For a source: the file's place in it, from 0, and the file's own row number. */
  origin?: { file: number; row: number };
}

export interface ReadChange extends Partial<Record<Side, ReadRow>> {
  /** For each shared column, whether its value differs. Empty unless the row is edited. */
  differs: boolean[];
}

async function readByRowid(
  engine: Engine,
  { table, columns }: ScopeTable,
  rowids: readonly Value[],
  signal: AbortSignal,
): Promise<ReadRow[]> {
  const read = async (from: string, list: string): Promise<Map<Value, Value[]>> => {
    const rows = await engine.query(`SELECT rowid, ${list} FROM ${from} WHERE rowid IN (${rowids.join(", ")})`, signal);
    return new Map(rows.map(([rowid, ...values]) => [rowid, values]));
  };
  const values = await read(table.data, columns.map((_, i) => `${columnAt(i)}::VARCHAR`).join(", "));
  const origins = table.origins ? await read(table.origins, "file, file_row") : undefined;
  return rowids.map((rowid) => {
    const origin = origins?.get(rowid)?.map(Number);
    return {
      rowid: Number(rowid),
      values: values.get(rowid) ?? [],
      origin: origin && { file: origin[0], row: origin[1] },
    };
  });
}

export function pairedSql({ before, after }: TableDiff, edited: string): string {
  return `${edited} e JOIN ${before.table.data} a ON a.rowid = e.old_rid JOIN ${after.table.data} b ON b.rowid = e.new_rid`;
}

export const differencesSql = ({ columns }: TableDiff): string[] =>
  columns.shared.map((column) => `NOT ${equalSql([column], "a", "b")}`);

/** A page of `rows`, which has the columns of `diff[change]`, in the order of the table. */
export async function readChanges(
  engine: Engine,
  diff: TableDiff,
  change: RowChange,
  rows: RowSet,
  { offset, limit }: { offset: number; limit: number },
  signal: AbortSignal,
): Promise<ReadChange[]> {
  const ids = change === "edited" ? "new_rid, old_rid" : "rid";
  const pageSql = `SELECT ${ids} FROM ${rows.table} ORDER BY 1 LIMIT ${limit} OFFSET ${offset}`;
  const page = await engine.query(pageSql, signal);
  if (page.length === 0) return [];
  const rowidsAt = (at: number): Value[] => page.map((row) => row[at]);
  const read = (side: Side, at: number): Promise<ReadRow[]> => readByRowid(engine, diff[side], rowidsAt(at), signal);
  if (change === "removed") return (await read("before", 0)).map((before) => ({ before, differs: [] }));
  if (change === "added") return (await read("after", 0)).map((after) => ({ after, differs: [] }));

  const [earlier, later] = [await read("before", 1), await read("after", 0)];
  const flags = await selectInBands(["e.new_rid", ...differencesSql(diff)], (list) =>
    engine.query(`SELECT ${list} FROM ${pairedSql(diff, `(${pageSql})`)} ORDER BY e.new_rid`, signal),
  );
  return flags.map((row, i) => ({
    before: earlier[i],
    after: later[i],
    differs: row.slice(1).map((flag) => flag === "true"),
  }));
}

/** For each shared column, in how many of the edited `rows` its value differs. */
export async function countEdits(
  engine: Engine,
  diff: TableDiff,
  rows: RowSet,
  signal: AbortSignal,
): Promise<number[]> {
  const counts = differencesSql(diff).map((differs) => `count(CASE WHEN ${differs} THEN 1 END)`);
  const [found = []] = await selectInBands(counts, (list) =>
    engine.query(`SELECT ${list} FROM ${pairedSql(diff, rows.table)}`, signal),
  );
  return found.map(Number);
}
