import type { Engine } from "../engine/engine.ts";
import { readRows, type StoredTable } from "../engine/stored-table.ts";
import { Refusal } from "../model/refusal.ts";
import type { Page, TableInfo, Value } from "../model/table.ts";
import { getNode, type NodeId } from "../model/workspace.ts";
import { openTable, tableInfo } from "./open-table.ts";
import type { Snapshot } from "./snapshot.ts";

/** A page of a source, or of a cell's last good result. Within `FIRST_PAGE_ROWS`, it needs no engine. */
export async function readPage(snapshot: Snapshot, id: NodeId, offset: number, limit: number): Promise<Page> {
  if (![offset, limit].every((count) => Number.isSafeInteger(count) && count >= 0)) {
    throw new Refusal("bad-page", "The offset and the limit must be whole numbers, zero or more.");
  }
  const { analysis } = snapshot;
  const node = getNode(analysis.workspace, id);
  const info = tableInfo(analysis, node);
  const { rowCount } = info;
  const columns = info.columns.map((column) => ({ ...column }));

  if (!snapshot.tables.find(info.version) && Math.min(offset + limit, rowCount) <= FIRST_PAGE_ROWS) {
    const stored = await storedFirstPage(snapshot, info);
    if (stored) return { columns, rowCount, rows: stored.slice(offset, offset + limit) };
  }
  const table = await openTable(snapshot, node);
  return { columns, rowCount, rows: await readRows(snapshot.engine, table, columns.length, { offset, limit }) };
}

/** The rows that are kept beside a cache table, so that the notebook shows before the engine has started. */
export const FIRST_PAGE_ROWS = 100;

export function readFirstPage(engine: Engine, table: StoredTable, info: TableInfo): Promise<Value[][]> {
  return readRows(engine, table, info.columns.length, { offset: 0, limit: FIRST_PAGE_ROWS });
}

/** A page of another shape is never shown. */
export async function storedFirstPage(snapshot: Snapshot, info: TableInfo): Promise<Value[][] | undefined> {
  const stored = await snapshot.readAsset(`page/${info.version}`).catch(() => undefined);
  return isFirstPageOf(stored, info) ? stored : undefined;
}

function isFirstPageOf(stored: unknown, info: TableInfo): stored is Value[][] {
  return (
    Array.isArray(stored) &&
    stored.length === Math.min(info.rowCount, FIRST_PAGE_ROWS) &&
    stored.every((row) => Array.isArray(row) && row.length === info.columns.length)
  );
}
