import { lowerBound, referenceOf } from "../../grid/cells.ts";
import { cellAt, sheetCalled, slicesOf, type Book, type Place } from "../book/book.ts";
import { showValue } from "../book/show-value.ts";
import type { TraceQuestion } from "../trace/trace.ts";

export interface ListedCell {
  ref: string;
  value: string;
  label: string;
  formula?: string;
}

const MOST_ROW_LABELS = 2;
/** A text above more empty rows than this is a title, and no heading of the column. */
const WIDEST_GAP = 1;

const isLabel = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

function headingOf(book: Book, { sheet, row, column }: Place): string[] {
  const { rows = [], values = [] } = book.sheets[sheet].columns[column] ?? {};
  let at = lowerBound(rows, row);
  if (typeof values[at] !== "number") return [];
  while (at > 0 && rows[at] - rows[at - 1] <= WIDEST_GAP + 1) {
    const value = values[--at];
    // A text between two numbers is an entry of the column, such as "n/a".
    const isEntry = rows[at - 1] === rows[at] - 1 && typeof values[at - 1] === "number";
    if (isLabel(value) && !isEntry) return [value];
  }
  return [];
}

/** Whether the cell and a text before it stand apart from what is further left, as an assumption beside a table does. */
function standsApart(book: Book, place: Place): boolean {
  const valueAt = (column: number): unknown => cellAt(book, { ...place, column })?.value;
  if (place.column < 4 || !isLabel(valueAt(place.column - 1)) || cellAt(book, { ...place, column: place.column - 2 }))
    return false;
  const before = Array.from({ length: place.column - 3 }, (_, i) => valueAt(i + 1));
  const hasOwnFigure = before.slice(before.findIndex(isLabel) + 1).some((value) => typeof value === "number");
  return hasOwnFigure || headingOf(book, place).length === 0;
}

/** The first texts to the left of a cell, and for a number the heading of its column. Empty where the sheet has none. */
export function labelOf(book: Book, place: Place): string {
  const texts: string[] = [];
  const first = standsApart(book, place) ? place.column - 1 : 1;
  for (let column = first; column < place.column && texts.length < MOST_ROW_LABELS; column++) {
    const value = cellAt(book, { ...place, column })?.value;
    if (isLabel(value)) texts.push(value);
  }
  return [...texts, ...headingOf(book, place)].map((text) => text.trim()).join(" · ");
}

/** The first `limit` cells in the ranges that hold anything. */
export function listCells(book: Book, { sheet: name, ranges, limit }: TraceQuestion & { limit: number }): ListedCell[] {
  const sheet = sheetCalled(book, name);
  const listed: ListedCell[] = [];
  for (const range of sheet < 0 ? [] : ranges) {
    for (const { cells, start, end } of slicesOf(book, { ...range, sheet })) {
      for (let at = start; at < end; at++) {
        if (listed.length === limit) return listed;
        const place = { sheet, row: cells.rows[at], column: cells.column };
        listed.push({
          ref: referenceOf(place),
          value: showValue(book, { value: cells.values[at], style: cells.styles[at] }).trim(),
          label: labelOf(book, place),
          formula: cells.formulas[at]?.textAt(place),
        });
      }
    }
  }
  return listed;
}
