import type { Notice } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import { fileRowOf, type Table } from "../table/table.ts";

/** Where a person who looks at the sheet sees other data than the table has, or than lies behind it. */
export function unseenNotices(table: Table, nameOf: (position: number) => string): Notice[] {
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
