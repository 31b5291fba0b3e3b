import { counted } from "../../model/wording.ts";
import { columnOf, isFilled, quote, type Grid } from "../grid/grid.ts";
import { fieldsOf, rewritten } from "../grid/rewrite.ts";
import type { Ask } from "./asking.ts";
import type { TableLayout } from "./body.ts";
import { isMark, lineAt, linesFrom, valueColumns, type RowSample } from "./region.ts";

/** How the two sides of a comma read where it lay inside a value, the surest first. */
const SPLITS: [left: RegExp, right: RegExp][] = [
  [/^[^\d]{0,5}\d{1,3}$/, /^\d{3}(\.\d+)?[^\d]{0,4}$/],
  [/^[^\d]{0,5}\d{1,3}$/, /^(\d\d|\d{3}(\.\d+)?[^\d]{0,4})$/],
  [/^[^\d]{0,5}\d+(\.\d{3})*$/, /^\d{1,2}[^\d]{0,4}$/],
  [/\p{L}\.?$/u, /^ \p{L}/u],
];

const isWords = (field: string): boolean =>
  !/\d/.test(field) && /\p{L}{4}/u.test(field) && !/^(true|false|null)$/i.test(field);
const widthOf = ({ rowStarts }: Grid, row: number): number => rowStarts[row + 1] - rowStarts[row];

function filledWidthOf(grid: Grid, row: number): number {
  let cell = grid.rowStarts[row + 1] - 1;
  while (cell >= grid.rowStarts[row] && !isFilled(grid, cell)) cell--;
  return columnOf(grid, row, cell);
}

/** The header's fields or, where every row ends in empty ones that the header lacks, the rows'. */
function dueWidth(grid: Grid, header: RowSample[], sample: RowSample[]): number {
  const widths = sample.map(({ row }) => widthOf(grid, row)).sort((a, b) => a - b);
  if (header.length === 0) return widths[widths.length >> 1];
  const named = Math.max(...header.map(({ row }) => filledWidthOf(grid, row)));
  const plain = sample.filter(({ row }) => widthOf(grid, row) >= named && filledWidthOf(grid, row) <= named);
  if (plain.length > 0) return Math.min(...plain.map(({ row }) => widthOf(grid, row)));
  return Math.max(...header.map(({ row }) => widthOf(grid, row)));
}

/** The fields joined down to `width`, where there is just one way to do that. Null where there are several. */
function joined(fields: string[], width: number): string[] | null | undefined {
  for (const [left, right] of SPLITS) {
    const joins = fields.map((field, at) => at > 0 && left.test(fields[at - 1]) && right.test(field));
    const remaining = joins.filter((join) => !join).length;
    if (remaining < width) return null;
    if (remaining > width) continue;
    const whole: string[] = [];
    for (const [at, field] of fields.entries()) whole.push(joins[at] ? `${whole.pop()},${field}` : field);
    return whole;
  }
  return undefined;
}

export interface Mended {
  grid: Grid;
  /** Stored rows to leave out. */
  damaged: number[];
}

function andOthers(rows: unknown[]): string {
  return rows.length > 1 ? ` So ${rows.length > 2 ? "have" : "has"} ${counted(rows.length - 1, "other row")}.` : "";
}

/** Asks about the rows of a text file that have more fields than the header, where a value was split or has moved. */
export function mendWideRows({ region, header, bodyStart, decided }: TableLayout, ask: Ask): Mended {
  const { grid } = region;
  const mended: Mended = { grid, damaged: [] };
  const sample = grid.scanned ? linesFrom(region, bodyStart, 200) : [];
  if (!grid.scanned || sample.length === 0 || region.firstColumn > 1) return mended;
  const width = dueWidth(grid, header, sample);
  if (grid.scanned.widestRow <= width || region.lastColumn < width) return mended;

  const regular = sample.filter(({ row }) => widthOf(grid, row) <= width);
  const values = valueColumns(regular);
  const hasMoved = ({ entries }: RowSample): boolean =>
    entries.some(({ column, isValue }) => column > width && isValue) &&
    entries.some((entry) => values.has(entry.column) && !entry.isValue && !isMark(grid, entry));
  const fits = (fields: string[]): boolean => [...values].every((column) => !isWords(fields[column - 1] ?? ""));
  const joins = new Map<number, string[][]>();
  const unclear: number[] = [];
  let wide = 0;
  for (let row = bodyStart; row < region.end; row++) {
    if (widthOf(grid, row) <= width || (decided?.(row) ?? "data") !== "data") continue;
    // A header that only lacks a name or two shows within the first rows.
    if (++wide > sample.length && regular.length === 0 && joins.size === 0) break;
    const fields = fieldsOf(grid, row);
    // A row that merely ends in delimiters has its figures in place.
    const isPadded =
      filledWidthOf(grid, row) <= width && fields[width - 1].trim() !== "" && !SPLITS[0][1].test(fields[width - 1]);
    const whole = grid.scanned.delimiter === "," && !isPadded ? joined(fields, width) : undefined;
    if (whole && fits(whole)) joins.set(row, [whole]);
    else if (whole === null || hasMoved(lineAt(region, row))) unclear.push(row);
  }
  if (regular.length === 0 && joins.size * 2 <= wide) return mended;

  if (joins.size > 0) {
    const [[first, [whole]]] = joins;
    const [row, fields] = [grid.rowNumbers[first], fieldsOf(grid, first)];
    const value = whole.find((field, at) => field !== fields[at]) ?? "";
    const answer = ask({
      id: "split:at a comma",
      holds: "recipe",
      formerly: "apart",
      row,
      message: `Is ${quote(value)} in row ${row} one value? Its comma is not in quotes, so the row has more fields than the header.${andOthers([...joins])}`,
      choices: [
        { value: "join", label: "Join it" },
        { value: "apart", label: "Keep the parts apart" },
      ],
    });
    if (answer === "join") mended.grid = rewritten(grid, joins);
  }
  if (unclear.length > 0) {
    const row = grid.rowNumbers[unclear[0]];
    const answer = ask({
      id: "wide:rows",
      holds: "file",
      formerly: "keep",
      row,
      message: `Figures may be split or in the wrong column in row ${row}, which has more fields than the header.${andOthers(unclear)} Mend the file, or choose how to read it.`,
      choices: [
        { value: "leave", label: unclear.length > 1 ? "Leave them out" : "Leave it out" },
        { value: "keep", label: "Keep the fields as they stand" },
      ],
    });
    if (answer === "leave") mended.damaged = unclear;
  }
  return mended;
}
