import type { Notice } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import { columnLetters, lowerBound } from "../grid/cells.ts";
import { isDate } from "../values/words.ts";
import { isYear } from "./header.ts";
import { leftOutNotices, totalNotices, type NameOf } from "./left-out.ts";
import { fileRowOf, type FoundTable } from "./table.ts";

/** Where a figure could have been split or moved, `mendWideRows` has asked. The other wide rows only add columns. */
function wideRowNotices({ grid, header, rows, columns, region }: FoundTable): Notice[] {
  const widthOf = (row: number): number => Math.min(grid.rowStarts[row + 1] - grid.rowStarts[row], region.lastColumn);
  const headerWidth = Math.max(...header.map(({ row }) => widthOf(row)));
  if (columns.every(({ position }) => position <= headerWidth)) return [];
  const wide = rows.filter((row) => widthOf(row) > headerWidth);
  const row = grid.rowNumbers[wide[0]];
  const message = `Found ${counted(wide.length, "row")} with more fields than the header, first row ${row}.`;
  return [{ code: "wide-rows", message, row }];
}

function shapeNotices(table: FoundTable, nameOf: NameOf): Notice[] {
  const { grid, header, columns, columnsBeside } = table;
  const excelTable = table.block?.excelTable;
  const notices: Notice[] = [];
  const unnamed = columns.filter((column) => !column.header).map(({ position }) => nameOf(position));
  if (header.length === 0 && !grid.fields) {
    notices.push({
      code: "no-header",
      message: `There is no header row, so the columns are named ${listSome(unnamed)}.`,
    });
  } else if (unnamed.length > 0) {
    notices.push({
      code: "unnamed-columns",
      message: `Values with no header above them are kept, in ${listSome(unnamed)}.`,
      column: unnamed[0],
    });
  }
  if (header.length > 0 && !grid.columns) notices.push(...wideRowNotices(table));
  const valued = header.find(({ entries }) => entries.some(({ isValue }) => isValue));
  if (valued && !excelTable) {
    const row = grid.rowNumbers[valued.row];
    const arePeriods = valued.entries.every((entry) => !entry.isValue || isYear(entry) || isDate(grid, entry.cell));
    notices.push({
      code: arePeriods ? "header-of-periods" : "header-holds-values",
      message: `Row ${row} is read as the header, though it holds numbers or dates.`,
      row,
    });
  }
  const beside = columnsBeside.filter((column) =>
    grid.tables.every(({ range }) => column < range.firstColumn || column > range.lastColumn),
  );
  if (excelTable && beside.length > 0) {
    const named = beside.map((column) => `column ${columnLetters(column)}`);
    const message = `Read the Excel table ${excelTable.name}, and left out ${listSome(named)}.`;
    notices.push({ code: "beside-table", message });
  }
  for (const { position, mergedAmounts } of columns.filter((column) => column.mergedAmounts.length > 0)) {
    const [column, row] = [nameOf(position), mergedAmounts[0]];
    const message = `${column} has ${counted(mergedAmounts.length, "number")} merged over several rows, first in row ${row}. Each counts once, in its first row.`;
    notices.push({ code: "merged-amount", message, column, row });
  }
  const hidden = grid.hiddenRows.filter((number) => {
    const row = lowerBound(grid.rowNumbers, number);
    return grid.rowNumbers[row] === number && table.rows[lowerBound(table.rows, row)] === row;
  });
  if (hidden.length > 0) {
    const message = `Loaded ${counted(hidden.length, "row")} that the sheet hides or filters away, first row ${hidden[0]}.`;
    notices.push({ code: "hidden-rows", message, row: hidden[0] });
  }
  return notices;
}

export function tableNotices(table: FoundTable, nameOf: NameOf): Notice[] {
  return [
    ...leftOutNotices(table),
    ...totalNotices(table, nameOf),
    ...shapeNotices(table, nameOf),
    ...unseenNotices(table, nameOf),
  ];
}

/** Where a person who looks at the sheet sees other data than the table has, or than lies behind it. */
function unseenNotices(table: FoundTable, nameOf: (position: number) => string): Notice[] {
  const { grid, columns, rows } = table;
  const among = (numbers: number[] = []): string[] =>
    columns.filter(({ position }) => numbers.includes(position)).map(({ position }) => nameOf(position));
  const [hidden, filtered] = [among(grid.hiddenColumns), among(grid.filteredColumns)];
  const notices: Notice[] = [];
  if (hidden.length > 0) {
    const message = `Loaded ${counted(hidden.length, "column")} that the sheet hides: ${listSome(hidden)}.`;
    notices.push({ code: "hidden-columns", message, column: hidden[0] });
  }
  if (filtered.length > 0) {
    const message = `The sheet has a filter on ${listSome(filtered)}. Every row is loaded, whether the filter shows it or not.`;
    notices.push({ code: "active-filter", message, column: filtered[0] });
  }
  for (const { range, fields } of grid.pivotFilters ?? []) {
    const sharesRows = range.firstRow <= fileRowOf(table, rows.length - 1) && range.lastRow >= fileRowOf(table, 0);
    if (!sharesRows || !columns.some(({ position }) => position >= range.firstColumn && position <= range.lastColumn))
      continue;
    const message = `The rows are a pivot table that is filtered by ${listSome(fields)}, so they leave out some of its data.`;
    notices.push({ code: "pivot-filter", message, row: range.firstRow });
  }
  return notices;
}
