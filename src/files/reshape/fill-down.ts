import { cellAt, isFilled, NO_CELL, textOf } from "../grid/grid.ts";
import { headerKey } from "../table/region.ts";
import { cellsOf, type FoundTable, type TableColumn } from "../table/table.ts";

/**
 * The label in a row that is left out. One that the person left out still starts its group. A total or a heading
 * does so only where the data has no labels of its own, since "Carried forward" names no group.
 */
function labelBetween(table: FoundTable, column: TableColumn, row: number, dataHasLabels: boolean): number {
  const { grid } = table;
  const cell = cellAt(grid, row, column.position);
  if (!isFilled(grid, cell)) return NO_CELL;
  const text = headerKey(textOf(grid, cell));
  const isAbove = [...table.titles, ...table.header].some(({ entries }) =>
    entries.some((entry) => entry.column === column.position && headerKey(entry.text) === text),
  );
  return !isAbove && (!dataHasLabels || table.decided?.(row) === "chosen") ? cell : NO_CELL;
}

/** Gives each empty cell of these columns the label above it. A new label ends those of the columns to its right. */
export function fillDown(table: FoundTable, isWanted: (column: TableColumn) => boolean): FoundTable {
  const { grid, rows } = table;
  // For each data row, the stored row in which an outer group last began.
  const groupStarts = new Int32Array(rows.length);
  const columns = table.columns.map((column) => {
    if (!isWanted(column)) return column;
    const cells = cellsOf(table, column);
    const dataHasLabels = cells.some((cell) => isFilled(grid, cell));
    let [label, seenAt, start] = [NO_CELL, 0, 0];
    const meet = (cell: number, row: number): void => {
      if (!isFilled(grid, cell)) return;
      if (textOf(grid, cell) !== textOf(grid, label)) start = row;
      [label, seenAt] = [cell, row];
    };
    for (let index = 0, row = table.bodyStart; index < rows.length; index++, row++) {
      for (; row < rows[index]; row++) meet(labelBetween(table, column, row, dataHasLabels), row);
      meet(cells[index], row);
      if (label !== NO_CELL && seenAt >= groupStarts[index]) cells[index] = label;
      groupStarts[index] = Math.max(groupStarts[index], start);
    }
    return { ...column, fills: [], cells };
  });
  return { ...table, columns };
}
