import type { LeftOutReason } from "../model/recipe.ts";
import { cellsOf, type Table } from "./table/table.ts";

/** Takes data rows out of a table that is already typed. It is changed in place, since the columns' parts hold it. */
export function leaveOut(table: Table, reason: LeftOutReason, isLeftOut = (_index: number): boolean => true): void {
  const stays = (_: number, index: number): boolean => !isLeftOut(index);
  const rows = table.rows.filter(stays);
  for (const column of table.columns.filter(({ cells, fills }) => cells ?? fills.length > 0)) {
    Object.assign(column, { cells: cellsOf(table, column).filter(stays), fills: [] });
  }
  // An unpivoted row is there several times, and is left out only if all of them are.
  const isSettled = new Uint8Array(table.grid.rowNumbers.length);
  for (const row of rows) isSettled[row] = 1;
  const gone = table.rows.filter((row) => !isSettled[row] && (isSettled[row] = 1));
  table.ledger.amendAll(gone, reason);
  Object.assign(table, { rows, evenWidth: undefined });
}
