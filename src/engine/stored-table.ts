import { newId } from "../model/ids.ts";
import type { Column, Value } from "../model/table.ts";
import { quoteName } from "../sql/names.ts";
import type { Engine } from "./engine.ts";

/**
 * Where a table lies in the engine. The names are ready for SQL, and unguessable, so that a cell sees only its inputs.
 * `data` has the positional columns c0, c1…, so that a person's column called `rowid` shadows nothing.
 */
export interface StoredTable {
  data: string;
  /** A source's sidecar, with a row for each row of `data` in the same order: `file` (from 0) and `file_row`. */
  origins?: string;
}

export function scratchName(): string {
  return `t_${newId().replaceAll("-", "")}`;
}

export function columnAt(index: number): string {
  return `c${index}`;
}

/** A query for the table under the person's own column names. */
export function namedRowsSql(table: StoredTable, columns: readonly Column[]): string {
  return `SELECT ${columns.map(({ name }, i) => `${columnAt(i)} AS ${quoteName(name)}`).join(", ")} FROM ${table.data}`;
}

export function readRows(
  engine: Engine,
  table: StoredTable,
  columnCount: number,
  range: { offset: number; limit: number },
): Promise<Value[][]> {
  const values = Array.from({ length: columnCount }, (_, i) => `${columnAt(i)}::VARCHAR`).join(", ");
  const end = range.offset + range.limit;
  return engine.query(`SELECT ${values} FROM ${table.data} WHERE rowid >= ${range.offset} AND rowid < ${end}`);
}

export async function describeColumns(query: (sql: string) => Promise<Value[][]>, subject: string): Promise<Column[]> {
  const rows = await query(`DESCRIBE ${subject}`);
  return rows.map(([name, type]) => ({ name: name ?? "", type: type ?? "" }));
}
