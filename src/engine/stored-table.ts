import { newId } from "../model/ids.ts";
import type { Column, Value } from "../model/table.ts";
import type { TextColumn } from "../model/text-column.ts";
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

/**
 * Names for a table that is about to be built, in a schema of its own: its home. A cache file that is attached under
 * the home's name takes the table's place, so that a table can leave memory while others hold its name.
 */
export function draftTable(): Required<StoredTable> {
  const home = scratchName();
  return { data: `${home}.data`, origins: `${home}.origins` };
}

export function homeOf({ data }: StoredTable): string {
  return data.split(".")[0];
}

export function createHomeSql(table: StoredTable): string {
  return `CREATE SCHEMA ${homeOf(table)};`;
}

/** Drops a table that is in memory, with its home and its sidecar if it has them. */
export function dropTableSql(table: StoredTable): string {
  const home = homeOf(table);
  return home === table.data ? `DROP TABLE IF EXISTS ${home};` : `DROP SCHEMA IF EXISTS memory.${home} CASCADE;`;
}

export function columnAt(index: number): string {
  return `c${index}`;
}

/** A query for the table under the person's own column names. */
export function namedRowsSql(table: StoredTable, columns: readonly Column[]): string {
  return `SELECT ${columns.map(({ name }, i) => `${columnAt(i)} AS ${quoteName(name)}`).join(", ")} FROM ${table.data}`;
}

interface RowRange {
  offset: number;
  limit: number;
}

function textSql(table: StoredTable, columnCount: number, { offset, limit }: RowRange): string {
  const values = Array.from({ length: columnCount }, (_, i) => `${columnAt(i)}::VARCHAR`).join(", ");
  return `SELECT ${values} FROM ${table.data} WHERE rowid >= ${offset} AND rowid < ${offset + limit}`;
}

export function readRows(engine: Engine, table: StoredTable, columnCount: number, range: RowRange): Promise<Value[][]> {
  return engine.query(textSql(table, columnCount, range));
}

export function readColumns(
  engine: Engine,
  table: StoredTable,
  columnCount: number,
  range: RowRange,
): Promise<TextColumn[]> {
  return engine.withConnection((connection) => connection.queryColumns(textSql(table, columnCount, range)));
}

export async function describeColumns(query: (sql: string) => Promise<Value[][]>, subject: string): Promise<Column[]> {
  const rows = await query(`DESCRIBE ${subject}`);
  return rows.map(([name, type]) => ({ name: name ?? "", type: type ?? "" }));
}

export type TableShape = { columns: readonly Column[]; rowCount: number };

const FEW_VALUES = 25_000;

/** Whether the messages and statements about a table cost more than reading all of its rows does. */
export function isShort({ columns, rowCount }: TableShape): boolean {
  return rowCount * columns.length <= FEW_VALUES;
}
