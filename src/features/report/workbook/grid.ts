import type { Cell } from "../../../files/xlsx-writer/sheet.ts";
import type { Style } from "../../../files/xlsx-writer/styles.ts";
import { paddingOf, plainText, textWidth } from "./measure.ts";
import { aligned, HEAD } from "./theme.ts";

/** In digits. Longer text wraps. */
const WIDEST_TEXT = 42;
const WIDEST_HEADING = 18;
const NARROWEST = 7;

/** The first and the last of some rows of a grid, from 0 under its headings. */
export type RowRange = [first: number, last: number];

export interface GridCell extends Cell {
  /** How a number reads in its format. */
  shown?: string;
  /** The rows whose cells in this column add up to it. */
  sums?: readonly RowRange[];
  /** The anchor that it links to. */
  to?: string;
}

/** A table before it has a place on a sheet. */
export interface Grid {
  heads: GridCell[];
  rows: GridCell[][];
  /** What each column needs, in digits. */
  widths: number[];
}

export interface Heading {
  label: string;
  align?: Style["align"];
}

/** A number never wraps, and shows as #### where it lacks room. */
function widthOf({ text, shown, style = {} }: GridCell, widestText = WIDEST_TEXT): number {
  if (shown !== undefined) return textWidth(`${shown})`, style) + paddingOf(style) + 1;
  const width = textWidth(plainText(text), style) + paddingOf(style) + 1;
  return style.wrap ? Math.min(width, widestText) : width;
}

export function gridOf(headings: readonly Heading[], rows: GridCell[][], widestText = WIDEST_TEXT): Grid {
  const heads = headings.map(({ label, align }) => ({ text: label, style: aligned(HEAD, align) }));
  const widths = heads.map((head, column) => {
    const words = head.text.split(" ").map((text) => widthOf({ ...head, text }));
    const least = Math.max(NARROWEST, Math.min(widthOf(head), WIDEST_HEADING), ...words);
    return Math.ceil(rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? {}, widestText)), least));
  });
  return { heads, rows, widths };
}
