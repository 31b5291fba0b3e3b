import { lowerBound } from "../grid/cells.ts";
import { columnOf, NO_CELL, type Grid } from "../grid/grid.ts";
import type { CellRange } from "../grid/sheet.ts";
import type { Planned } from "../plan/plan.ts";
import { cellsOf, fileRowOf, type FoundTable, type TableColumn } from "../table/table.ts";
import type { SheetMark } from "./sheet-window.ts";

/** Some values of a source's table. Both count from 0. */
export interface Traced {
  rows: number[];
  columns: readonly number[];
}

const at = (row: number, column: number): CellRange => ({
  firstRow: row,
  lastRow: row,
  firstColumn: column,
  lastColumn: column,
});

/** Where the file has a cell. Nowhere, if reshaping made it. */
export function rangeOfCell(grid: Grid, cell: number): CellRange[] {
  const row = lowerBound(grid.rowStarts, cell + 1) - 1;
  return cell === NO_CELL || row >= grid.rowNumbers.length ? [] : [at(grid.rowNumbers[row], columnOf(grid, row, cell))];
}

function placesOf(table: FoundTable, column: TableColumn, index: number): CellRange[] {
  const [cell] = cellsOf(table, column, index, index + 1);
  if (cell === NO_CELL) return [at(fileRowOf(table, index), column.position)];
  const places = rangeOfCell(table.grid, cell);
  if (places.length > 0) return places;
  // An unpivoted period is the header above the row's value, which is its last column.
  const [value] = placesOf(table, table.columns[table.columns.length - 1], index);
  return table.header.map(({ row }) => at(table.grid.rowNumbers[row], value.firstColumn));
}

/** The cells that hold these values. A label that is merged or filled down stands in a row above. */
export function tracedMarks({ tables, decisions }: Planned, file: number, { rows, columns }: Traced): SheetMark[] {
  const table = tables[file];
  const before = tables.slice(0, file).reduce((sum, each) => sum + each.rows.length, 0);
  return columns
    .flatMap((column) => decisions[column]?.parts.find((part) => part.table === table) ?? [])
    .flatMap((part) => rows.flatMap((row) => placesOf(table, part.column, row - before)))
    .map((place) => ({ ...place, tone: "traced", label: "Flows into the figure" }));
}
