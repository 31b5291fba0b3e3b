import type { IndexRange } from "../../features/tables/view/rows.ts";

export const ROW_HEIGHT = 26;
export const HEADER_HEIGHT = 42;
export const FOOTER_HEIGHT = 30;

/** Browsers cap an element's height, and scroll offsets lose whole pixels well before that cap. */
const MAX_EXTENT = 4_000_000;
/** This close to either end, the scrollbar is not scaled, so that small steps arrive at the end row by row. */
const UNSCALED_END = 50_000;
/** A wheel, a key or a finger moves less than this between two frames. One pixel of the thumb moves far more. */
const LARGEST_STEP = 1500;

/** How far the rows can move, and how far the scrollbar that stands for them can. */
export interface Travel {
  rows: number;
  bar: number;
}

/** Pixels from the top, in the rows and on the scrollbar. */
export type ScrollPosition = Travel;

/** The height that the browser is given to scroll through. */
export function extentOf(rowCount: number): number {
  return Math.min(rowCount * ROW_HEIGHT, MAX_EXTENT);
}

export function travelOf(rowCount: number, viewHeight: number): Travel {
  return { rows: Math.max(0, rowCount * ROW_HEIGHT - viewHeight), bar: Math.max(0, extentOf(rowCount) - viewHeight) };
}

function rescale(offset: number, from: number, to: number): number {
  if (from === to || offset <= UNSCALED_END) return offset;
  if (offset >= from - UNSCALED_END) return to - (from - offset);
  return UNSCALED_END + Math.round(((offset - UNSCALED_END) * (to - 2 * UNSCALED_END)) / (from - 2 * UNSCALED_END));
}

/** Follows the scrollbar. A jump is scaled to the whole table; a step is not, or it would skip rows. */
export function followScroll(last: ScrollPosition, scrollTop: number, travel: Travel): ScrollPosition {
  const bar = Math.min(Math.max(scrollTop, 0), travel.bar);
  if (bar < 1) return { bar, rows: 0 };
  if (bar > travel.bar - 1) return { bar, rows: travel.rows };
  const step = bar - last.bar;
  const isStep = travel.rows > travel.bar && Math.abs(step) <= LARGEST_STEP;
  const rows = isStep ? last.rows + step : rescale(bar, travel.bar, travel.rows);
  return { bar, rows: Math.min(Math.max(rows, 0), travel.rows) };
}

/** Where the scrollbar belongs for an offset in the rows. Steps let it drift from there. */
export function barFor(rows: number, travel: Travel): number {
  return rescale(rows, travel.rows, travel.bar);
}

export function rowsInView(top: number, viewHeight: number, rowCount: number): IndexRange {
  return { start: Math.floor(top / ROW_HEIGHT), end: Math.min(rowCount, Math.ceil((top + viewHeight) / ROW_HEIGHT)) };
}

export function indexesOf({ start, end }: IndexRange): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);
}
