import type { Engine } from "../../../engine/engine.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt, type StoredTable } from "../../../engine/stored-table.ts";
import type { Column } from "../../../model/table.ts";
import type { RowListing } from "../../trace/queries/show-rows.ts";

/** `row` is the rowid in the source's table, and `file` counts its files from 0. */
export interface RowOrigin {
  row: number;
  file: number;
  fileRow: number;
}

export async function findOrigins(
  engine: Engine,
  { origins }: StoredTable,
  wanted: { row: number } | { fileRow: number },
): Promise<RowOrigin[]> {
  const test = "row" in wanted ? `rowid = ${wanted.row}` : `file_row = ${wanted.fileRow}`;
  const rows = await engine.query(`SELECT rowid, file, file_row FROM ${origins} WHERE ${test} ORDER BY rowid`);
  return rows.map(([row, file, fileRow]) => ({ row: Number(row), file: Number(file), fileRow: Number(fileRow) }));
}

export async function hasRow(engine: Engine, rows: RowSet, row: number): Promise<boolean> {
  return (await engine.query(`SELECT 1 FROM ${rows.table} WHERE rid = ${row} LIMIT 1`)).length > 0;
}

export function listRows(table: StoredTable, columns: readonly Column[], rows: RowSet): RowListing {
  const values = columns.map((_, i) => columnAt(i)).join(", ");
  return {
    count: rows.count,
    columns: [...columns],
    sql: `SELECT ${values} FROM ${table.data} WHERE rowid IN (SELECT rid FROM ${rows.table}) ORDER BY rowid`,
  };
}
