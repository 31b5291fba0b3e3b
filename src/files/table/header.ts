import type { Grid } from "../grid/grid.ts";
import { isDate } from "../values/words.ts";
import { formOneHeader, headingKeys, headingsOf, MOST_HEADER_ROWS } from "./headings.ts";
import { isMark, typicalWidth, valueColumns, type FilledCell, type RowSample } from "./region.ts";

/** Of the first lines of a region: `count` of them from `index` on are the header, and those before are titles. */
export interface HeaderPlace {
  index: number;
  count: number;
}

const ROWS_BELOW = 12;
const MOST_PREAMBLE_ROWS = 30;
export const isYear = ({ text }: FilledCell): boolean => /^(19|20)\d\d$/.test(text);

/** A label with a mark in place of each figure is a row of data. */
export function isAllWords(grid: Grid, { entries }: RowSample): boolean {
  const marks = entries.filter((entry) => isMark(grid, entry)).length;
  return entries.every(({ isValue }) => !isValue) && (marks < 2 || marks * 2 <= entries.length);
}

/** How many of a line's words stand over columns of values. */
function contrast(grid: Grid, lines: RowSample[], index: number, end = index + 1 + ROWS_BELOW): number {
  const columns = valueColumns(lines.slice(index + 1, end));
  return lines[index].entries.filter((entry) => !entry.isValue && columns.has(entry.column) && !isMark(grid, entry))
    .length;
}

/** Whether a line's values are two or more years or dates, and the years lie as close together as periods do. */
export function namesRunOfPeriods(grid: Grid, { entries }: RowSample): boolean {
  const values = entries.filter(({ isValue }) => isValue);
  if (values.length < 2) return false;
  if (!values.every(isYear)) return values.every(({ cell }) => isDate(grid, cell));
  return values.slice(1).every(({ text }, at) => Math.abs(Number(text) - Number(values[at].text)) <= 10);
}

/** Region, 2025, 2026: years or dates that stand over values of another kind. */
function namesPeriods(grid: Grid, lines: RowSample[], index: number): boolean {
  const { entries } = lines[index];
  const periods = entries.filter(({ isValue }) => isValue);
  const columns = new Set(periods.map(({ column }) => column));
  const below = lines
    .slice(index + 1, index + 1 + ROWS_BELOW)
    .flatMap((line) => line.entries.filter(({ column }) => columns.has(column)));
  if (below.length === 0 || entries.length < 2) return false;
  if (periods.every(isYear)) return below.filter(isYear).length * 4 < below.length;
  const isDay = ({ cell }: FilledCell): boolean => isDate(grid, cell);
  return periods.length > 1 && periods.every(isDay) && !below.some(isDay);
}

/** Whether a line's values all stand in a note to the right of the table, past an empty column. */
function hasValuesAside(lines: RowSample[], index: number): boolean {
  const gap = 1 + Math.max(0, ...lines.slice(index + 1).map(({ entries }) => entries.at(-1)?.column ?? 0));
  return lines[index].entries.every(({ column, isValue }) => column > gap || (column < gap && !isValue));
}

function looksLikeHeader(grid: Grid, lines: RowSample[], index: number): boolean {
  const { entries } = lines[index];
  const values = entries.filter(({ isValue }) => isValue).length;
  if (values === 0 || namesPeriods(grid, lines, index)) return true;
  return contrast(grid, lines, index) > (hasValuesAside(lines, index) ? 0 : values);
}

/** The first line that is about as wide as the table. */
function firstWideLine(lines: RowSample[]): number {
  const isSeveral = ({ entries }: RowSample): boolean => entries.length > 1;
  const width = typicalWidth(lines.filter(isSeveral));
  const index = lines.findIndex(({ entries }) => entries.length > 1 && entries.length * 2 > width);
  const rest = lines.slice(index + 1);
  // A list of single values with a wider row here and there has no title.
  return index > 0 && rest.length > 0 && rest.filter(isSeveral).length * 3 >= rest.length ? index : 0;
}

/** Lines such as "Account, 12345" can pass for the table's start, until a fuller row of words follows them. */
function pastPreamble(grid: Grid, lines: RowSample[], start: number): number {
  let best = start;
  let widest = lines[start].entries.length;
  for (let index = start + 1; index < Math.min(lines.length, start + MOST_PREAMBLE_ROWS); index++) {
    const { entries, afterBlank } = lines[index];
    if (entries.length >= widest && isAllWords(grid, lines[index])) {
      const wider = entries.length > widest;
      const overValues = contrast(grid, lines, index) > 0;
      const tableAbove = looksLikeHeader(grid, lines, best) && contrast(grid, lines, best, index) > 0;
      const setApart = afterBlank && (wider ? index - best <= ROWS_BELOW : overValues && !tableAbove);
      const adjoins = wider && (overValues || entries.length > widest * 2) && !(tableAbove && index - best > 2);
      if (setApart || adjoins) best = index;
    }
    widest = Math.max(widest, entries.length);
  }
  return best;
}

function isOneHeader(grid: Grid, lines: RowSample[], { index, count }: HeaderPlace): boolean {
  const end = index + count;
  return end <= lines.length && formOneHeader(grid, lines.slice(index, end), lines.slice(end, end + ROWS_BELOW));
}

/** The deepest header that takes in the line at `index`. */
export function headerAround(grid: Grid, lines: RowSample[], index: number): HeaderPlace {
  const isUpper = ({ entries }: RowSample): boolean =>
    entries.every((entry) => !entry.isValue || isYear(entry) || isDate(grid, entry.cell));
  const isLowest = (at: number): boolean =>
    at === index || (isAllWords(grid, lines[at]) ? contrast(grid, lines, at) > 0 : namesPeriods(grid, lines, at));
  for (let count = MOST_HEADER_ROWS; count > 1; count--) {
    for (let top = Math.max(0, index - count + 1); top <= index && top + count <= lines.length; top++) {
      const place = { index: top, count };
      const uppers = lines.slice(top, top + count - 1);
      if ((count === 2 || uppers.every(isUpper)) && isLowest(top + count - 1) && isOneHeader(grid, lines, place))
        return place;
    }
  }
  return { index, count: 1 };
}

/** Where most of a recipe's headers stand, if they do anywhere. */
function knownHeader(grid: Grid, lines: RowSample[], known: ReadonlySet<string>): HeaderPlace | undefined {
  let best: HeaderPlace | undefined;
  let most = known.size / 2;
  for (let index = 0; index < lines.length && most < known.size; index++) {
    for (let count = 1; count <= MOST_HEADER_ROWS; count++) {
      if (count > 1 && !isOneHeader(grid, lines, { index, count })) continue;
      const keys = headingKeys(headingsOf(grid, lines.slice(index, index + count)));
      const matches = [...keys].filter((key) => known.has(key)).length;
      if (matches > most) [best, most] = [{ index, count }, matches];
    }
  }
  return best;
}

export function findHeader(grid: Grid, lines: RowSample[], known: ReadonlySet<string>): HeaderPlace {
  const remembered = knownHeader(grid, lines, known);
  if (remembered) return remembered;

  const index = pastPreamble(grid, lines, firstWideLine(lines));
  if (looksLikeHeader(grid, lines, index)) return headerAround(grid, lines, index);

  // The wide line is data, and so may narrower ones above it be. Only lone words at the top are titles.
  const isTitle = (each: RowSample): boolean =>
    each.entries.length === 1 && isAllWords(grid, each) && each.entries[0].column <= lines[index].entries[0].column;
  const first = Math.max(
    0,
    lines.findIndex((each, at) => at === index || !isTitle(each)),
  );
  return { index: first, count: first < index && isAllWords(grid, lines[first]) ? 1 : 0 };
}
