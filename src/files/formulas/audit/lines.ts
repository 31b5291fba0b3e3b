import { looksLikeYear } from "../../../model/labels.ts";
import { cellAt, type Area, type Book, type BookCell, type Place } from "../book/book.ts";
import type { Formula } from "../book/formula.ts";
import { targetsOf } from "../book/references.ts";

/** The coordinate that changes along a line: "row" runs down a column, and "column" across a row. */
export type Axis = "row" | "column";

export const AXES: Axis[] = ["row", "column"];

export function crosswise(axis: Axis): Axis {
  return axis === "row" ? "column" : "row";
}

export function shifted({ sheet, row, column }: Place, axis: Axis, by: number): Place {
  return axis === "row" ? { sheet, row: row + by, column } : { sheet, row, column: column + by };
}

export function cellBeside(book: Book, place: Place, axis: Axis, by: number): BookCell | undefined {
  return cellAt(book, shifted(place, axis, by));
}

export function spanOf(area: Area, axis: Axis): [first: number, last: number] {
  return axis === "row" ? [area.firstRow, area.lastRow] : [area.firstColumn, area.lastColumn];
}

export function cornerOf({ sheet, firstRow, firstColumn }: Area): Place {
  return { sheet, row: firstRow, column: firstColumn };
}

export function areasOf(book: Book, formula: Formula, place: Place): Area[] {
  return targetsOf(book, formula, place).flatMap((target) => (target.kind === "areas" ? target.areas : []));
}

/** Whether the area lies wholly in the line that runs through `place`. */
export function liesInLine(area: Area, place: Place, axis: Axis): boolean {
  const other = crosswise(axis);
  return area.sheet === place.sheet && spanOf(area, other).every((at) => at === place[other]);
}

/** How many cells of its own line a formula refers to. A total has several. */
export function readInLine(book: Book, formula: Formula, place: Place, axis: Axis): number {
  return areasOf(book, formula, place)
    .filter((area) => liesInLine(area, place, axis))
    .map((area) => spanOf(area, axis))
    .reduce((count, [first, last]) => count + last - first + 1, 0);
}

export function isTotal(book: Book, place: Place, axis: Axis): boolean {
  const formula = cellAt(book, place)?.formula;
  return formula !== undefined && readInLine(book, formula, place, axis) > 1;
}

/** Both are empty, or typed values of one type, or copies of one formula. */
export function areAlike(one: BookCell | undefined, other: BookCell | undefined): boolean {
  if (!one || !other) return one === other;
  return one.formula === other.formula && (one.formula !== undefined || typeof one.value === typeof other.value);
}

export function haveOneFormat({ formats }: Book, one: BookCell, other: BookCell): boolean {
  return (formats[one.style] ?? 0) === (formats[other.style] ?? 0);
}

export function isYear(value: unknown): boolean {
  return looksLikeYear(String(value));
}

export function isSumOf(value: unknown, parts: readonly unknown[]): boolean {
  const sum = parts.reduce<number>((sum, part) => sum + (typeof part === "number" ? part : 0), 0);
  return typeof value === "number" && parts.length > 1 && sum !== 0 && Math.abs(value - sum) < 0.011;
}

const LABEL_REACH = 40;

/** The texts to the left of a cell of a column, or above a cell of a row, the nearest first. */
export function labelsOf(book: Book, place: Place, axis: Axis): string[] {
  const other = crosswise(axis);
  return Array.from(
    { length: Math.min(LABEL_REACH, place[other] - 1) },
    (_, i) => cellBeside(book, place, other, -1 - i)?.value,
  ).filter((value) => typeof value === "string");
}

const APART =
  /\b((sub-?)?tota(l|ls|le|al)|sum|summe|gesamt|average|opening|closing|(brought|carried) (forward|down)|[bc]\/f|of which|thereof|memo)\b/i;

/** Its label says that it is no item like the one at `item`: a total, an opening balance or a memo. */
export function isLabelledApart(book: Book, place: Place, item: Place, axis: Axis): boolean {
  const says = (at: Place): boolean => labelsOf(book, at, axis).some((label) => APART.test(label));
  return says(place) && !says(item);
}
