import type { Engine } from "../engine/engine.ts";
import { readRows, type StoredTable } from "../engine/stored-table.ts";
import type { TableInfo, Value } from "../model/table.ts";

/** The rows that are kept beside a cache table, so that the notebook shows before the engine has started. */
export const FIRST_PAGE_ROWS = 100;

export function readFirstPage(engine: Engine, table: StoredTable, info: TableInfo): Promise<Value[][]> {
  return readRows(engine, table, info.columns.length, { offset: 0, limit: FIRST_PAGE_ROWS });
}

export function isFirstPageOf(stored: unknown, info: TableInfo): stored is Value[][] {
  return (
    Array.isArray(stored) &&
    stored.length === Math.min(info.rowCount, FIRST_PAGE_ROWS) &&
    stored.every((row) => Array.isArray(row) && row.length === info.columns.length)
  );
}
