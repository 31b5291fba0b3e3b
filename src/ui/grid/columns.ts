import type { IndexRange } from "../../features/tables/view/rows.ts";
import { asNumberFormat } from "../../model/report/format-number.ts";
import { isFloatType, isNumericType, type Value } from "../../model/table.ts";
import { typeLabel } from "../../model/type-words.ts";
import { formatCount } from "../../model/wording.ts";
import { ALIGNED_DECIMALS } from "./numbers.ts";
import { cellText, fullText, type ColumnStyle } from "./shown.ts";

const PADDING = 22;
const NARROWEST = 72;
const WIDEST_TEXT = 340;
/** Room for DuckDB's longest number, since a figure with its end cut off misleads. */
const WIDEST_NUMBER = 440;
/** The column's menu button shares a line with the type. */
const BUTTON_WIDTH = 22;
/** For the letter that says favourable or adverse. */
const TONE_WIDTH = 14;
const DIGIT_WIDTH = 8.2;
const TYPE_LETTER_WIDTH = 6.4;
/** More than fits in the widest column, and far less than a value can hold. */
const LONGEST_SHOWN = 160;
/** Columns this far outside the view are drawn too, because the browser scrolls before it tells the page. */
const OVERSCAN = 300;

/** A value on one line. */
export function shownText(value: string): string {
  const head = value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value;
  return head.replace(/\r\n|[\r\n]/g, "↵").replaceAll("\t", "⇥");
}

/** An estimate, which errs on the wide side. Measuring 100,000 values would hold up the page. */
function widthOf(text: string): number {
  let width = 0;
  for (const character of text.slice(0, LONGEST_SHOWN)) {
    if (character >= "\u2e80") width += 14;
    else if (character === ",") width += 4.5;
    else if ("mwMW@%".includes(character)) width += 11.5;
    else if (character >= "a" && character <= "z") width += 7.2;
    else width += character >= "A" && character <= "Z" ? 9 : DIGIT_WIDTH;
  }
  return Math.ceil(width) + PADDING;
}

export function headerWidths(columns: readonly ColumnStyle[]): number[] {
  return columns.map(({ name, type, label }) => {
    const typeWidth =
      Math.ceil(Math.min((label === undefined ? typeLabel(type) : name).length, 24) * TYPE_LETTER_WIDTH) +
      PADDING +
      BUTTON_WIDTH;
    return Math.min(Math.max(NARROWEST, widthOf(label ?? name), typeWidth), WIDEST_TEXT);
  });
}

/** Columns only ever widen as more rows are seen, so that scrolling does not make them jitter. */
export function widenFor(
  widths: readonly number[],
  columns: readonly ColumnStyle[],
  rows: readonly Value[][],
): number[] {
  return columns.map((style, column) => {
    const { type, format } = style;
    // Elsewhere the longest value is also the longest on show.
    const isReshaped = format !== undefined || isFloatType(type);
    let longest = "";
    for (const row of rows) {
      const value = isReshaped && row[column] ? cellText(row[column], style) : row[column];
      if (value && value.length > longest.length) longest = value;
    }
    const text = isReshaped ? longest : fullText(longest, style);
    const { parentheses, better } = asNumberFormat(format) ?? {};
    const alignment = parentheses ? "," : !format && isFloatType(type) ? "0".repeat(ALIGNED_DECIMALS - 1) : "";
    const needed = isNumericType(type)
      ? Math.min(widthOf(text + alignment) + (better ? TONE_WIDTH : 0), WIDEST_NUMBER)
      : Math.min(widthOf(text), WIDEST_TEXT);
    return Math.max(widths[column] ?? 0, needed);
  });
}

export function mayBeCut(value: string, columnWidth: number): boolean {
  return widthOf(value) > columnWidth;
}

export function rowNumberWidth(rowCount: number): number {
  return Math.max(36, formatCount(rowCount).length * 7 + 18);
}

/** The left edge of each column, and last the right edge of all. */
export function edgesOf(widths: readonly number[]): number[] {
  let edge = 0;
  return [0, ...widths.map((width) => (edge += width))];
}

export function columnsInView(edges: readonly number[], left: number, viewWidth: number): IndexRange {
  const count = edges.length - 1;
  const start = edges.findLastIndex((edge) => edge <= left - OVERSCAN);
  const end = edges.findIndex((edge) => edge >= left + viewWidth + OVERSCAN);
  return { start: Math.min(Math.max(start, 0), count), end: end < 0 ? count : end };
}

/** A column in view, with its place in the table and on the screen. */
export interface GridColumn extends ColumnStyle {
  index: number;
  left: number;
  width: number;
  isNumeric: boolean;
}

/** A value where it stands outside a grid, as in a sentence, so that a missing one still shows. */
export function spokenValue(value: Value): string {
  if (value === null) return "NULL";
  return value === "" ? "empty text" : shownText(value);
}
