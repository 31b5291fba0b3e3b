import { columnLetters, parseReference, spellColumns } from "../../../files/grid/cells.ts";
import type { Overrides } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";

export { columnLetters, spellColumns };
export { MAX_COLUMNS } from "../../../files/grid/limits.ts";

export type TableRange = NonNullable<Overrides["range"]>;

/** A text file may have more rows than a sheet, so a row is not held to Excel's limit. */
function cornerOf(text: string): { row?: number; column?: number } | undefined {
  const [, letters, digits] = /^\s*\$?([a-z]*)\$?(\d{0,10})\s*$/i.exec(text) ?? [];
  if (letters === undefined) return undefined;
  const column = letters ? parseReference(`${letters}1`)?.column : undefined;
  const row = digits ? Number(digits) : undefined;
  return (letters && !column) || row === 0 ? undefined : { row, column };
}

/** A5:F200, or with an open end: A5:F, A5:200, A5, B:F, 5:200. Blank is no range. */
export function readRange(text: string): TableRange | undefined {
  if (text.trim() === "") return undefined;
  const [start, end = "", ...more] = text.split(":");
  const [from, to] = [cornerOf(start), cornerOf(end)];
  if (!from || !to || more.length > 0 || !(from.row ?? from.column)) {
    throw new Refusal("bad-range", `"${text}" is not a range. Write A5:F200, or A5:F to read to the last row.`);
  }
  const { row: firstRow = 1, column: firstColumn = 1 } = from;
  if ((to.row ?? Infinity) < firstRow || (to.column ?? Infinity) < firstColumn) {
    throw new Refusal("bad-range", `${text} ends before it starts. Put the top left cell first.`);
  }
  return { firstRow, firstColumn, ...(to.row && { lastRow: to.row }), ...(to.column && { lastColumn: to.column }) };
}

export function spellRange(range: TableRange | undefined): string {
  if (!range) return "";
  const end = columnLetters(range.lastColumn ?? 0) + (range.lastRow ?? "");
  return columnLetters(range.firstColumn) + range.firstRow + (end && `:${end}`);
}
