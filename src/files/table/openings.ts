import { NO_CELL, type Grid } from "../grid/grid.ts";
import { isDate, isFigure } from "../values/words.ts";
import { findHeader, isAllWords, namesRunOfPeriods } from "./header.ts";
import { headingKeys, headingsOf } from "./headings.ts";
import { isMark, linesFrom, nextFilled, typicalWidth, valueColumns, type Region, type RowSample } from "./region.ts";

/** Where a table begins. */
export interface TableStart {
  /** The stored row of its titles, or else of its header. */
  start: number;
  title?: string;
  header: RowSample[];
  keys: Set<string>;
  /** Its first rows. */
  body: RowSample[];
}

const ROWS_AT_EACH_END = 5000;
const MOST_PARAGRAPHS = 2000;
const LINES_SAMPLED = 40;
const MOST_TITLES = 3;
/** What stands in for a figure or an id in a row of data. */
const STAND_IN = /^(pending|open|tb[acd]|unknown|none|nil|void|missing|cancell?ed|\p{L}{0,3}[-\d]+\p{L}?)$/iu;

/** The first row of each run between blank rows. Deep inside a long file, only gaps in the numbering are looked for. */
function paragraphStarts(region: Region): number[] {
  const { rowNumbers } = region.grid;
  const starts: number[] = [];
  const isBlank = (row: number): boolean => nextFilled(region, row) === NO_CELL;
  for (let row = region.start; row < region.end && starts.length <= MOST_PARAGRAPHS; row++) {
    const hasGap = row === region.start || rowNumbers[row] > rowNumbers[row - 1] + 1;
    const isDeep = row > region.start + ROWS_AT_EACH_END && row < region.end - ROWS_AT_EACH_END;
    if ((hasGap || (!isDeep && isBlank(row - 1))) && !isBlank(row)) starts.push(row);
  }
  return starts;
}

function paragraphsOf(region: Region): RowSample[][] {
  const starts = paragraphStarts(region);
  const paragraphs: RowSample[][] = [];
  for (const [index, start] of starts.entries()) {
    const lines = linesFrom({ ...region, end: starts[index + 1] ?? region.end }, start, LINES_SAMPLED);
    // A record of several lines leaves a gap in the numbering too.
    const above = lines[0].afterBlank ? undefined : paragraphs.at(-1);
    if (!above) paragraphs.push(lines);
    else if (above.length < LINES_SAMPLED) above.push(...lines);
  }
  return paragraphs;
}

const isTitle = ({ entries }: RowSample): boolean => entries.length === 1 && !entries[0].isValue;

function openingOf({ grid }: Region, lines: RowSample[], above: RowSample[] = []): TableStart {
  const { index, count } = findHeader(grid, lines, new Set());
  const before = lines.slice(0, index);
  const own = before.slice(before.findLastIndex((line) => !isTitle(line)) + 1);
  const titles = index === 0 && above.length <= MOST_TITLES && above.every(isTitle) ? above : own;
  const header = lines.slice(index, index + count);
  return {
    start: (titles[0] ?? lines[index]).row,
    title: titles[0]?.entries[0].text,
    header,
    keys: headingKeys(headingsOf(grid, header)),
    body: lines.slice(index + count),
  };
}

/** Whether the header names every column of figures, which no row of data and no heading of a group does. */
function namesValues({ grid }: Region, { header, body }: TableStart): boolean {
  const values = valueColumns(body);
  const headings = headingsOf(grid, header);
  const over = header.flatMap(({ entries }) => entries.filter(({ column }) => values.has(column)));
  const firstColumn = Math.min(...body.map(({ entries }) => entries[0].column));
  return (
    over.length > 0 &&
    [...values].every((column) => headings.has(column) || column === firstColumn) &&
    headings.size * 3 >= typicalWidth(body) * 2 &&
    !over.some((entry) => isMark(grid, entry)) &&
    !(over.every(({ text }) => STAND_IN.test(text)) && new Set(over.map(({ text }) => text)).size === 1)
  );
}

/** A row with words for its one figure, such as "on leave", differs from a header only in how it is written. */
function passesForData({ title, header, body }: TableStart, previous: TableStart | undefined): boolean {
  if (!previous || title !== undefined || header.length > 1 || valueColumns(body).size > 1) return false;
  const [{ entries }] = header;
  const rows = [...previous.body, ...body].flatMap((line) => line.entries);
  if (entries.some(({ column, text }) => rows.some((entry) => entry.column === column && entry.text === text)))
    return true;
  const [[own], [above]] = [valueColumns(body), valueColumns(previous.body)];
  const headings = [...entries, ...previous.header.flatMap((line) => line.entries)];
  const cases = new Set(headings.map(({ text }) => /^\p{Ll}/u.test(text)));
  return own === above && entries.length === previous.keys.size && cases.size > 1;
}

/** "Customer, Alder" and then "Customer, Birch", under a header that has no rows of its own. */
function headGroups(grid: Grid, openings: TableStart[], paragraphs: RowSample[][]): boolean {
  const [first, second] = openings as (TableStart | undefined)[];
  if (!first || !second || [...first.keys][0] !== [...second.keys][0]) return false;
  const above = paragraphs.flat().findLast(({ row }) => row < first.start);
  return above !== undefined && isAllWords(grid, above) && above.entries.length >= first.keys.size;
}

/** A table of words has only its shape to tell it from the one above. */
function standsApart(
  { grid }: Region,
  { start, title, header, keys, body }: TableStart,
  previous?: TableStart,
): boolean {
  if (grid.tableStarts?.some((number) => [start, header[0].row].some((row) => grid.rowNumbers[row] === number))) {
    return body.length > 0 && valueColumns(body).size === 0;
  }
  if (!previous || body.length < 2 || valueColumns(body).size > 0) return false;
  const isFull = body.every(({ entries }) => entries.length === keys.size);
  return isFull && (keys.size > previous.keys.size || (!!title && keys.size > 2 && keys.size < previous.keys.size));
}

/** "Prepared by, Ann" over "Date, 2026-07-31": labels down the side, whose values are of no one kind. */
export function listsPairs({ grid }: Region, { header, keys, body }: TableStart): boolean {
  if (keys.has("value")) return false;
  const pairs = body.filter(({ entries }) => entries.length > 1);
  if (typicalWidth([...header, ...pairs]) !== 2 || pairs.some(({ entries }) => entries[0].isValue)) return false;
  const kinds = new Set(
    pairs.map(({ entries: [, { cell }] }) => (isFigure(grid, cell) ? "figure" : isDate(grid, cell) ? "date" : "word")),
  );
  return kinds.size > 1 || !kinds.has("figure") || pairs.every(({ entries }) => entries[0].text.endsWith(":"));
}

export function haveSameKeys({ keys }: TableStart, other: TableStart): boolean {
  return keys.size === other.keys.size && [...keys].every((key) => other.keys.has(key));
}

/** The headers that follow a blank row, from the top down. With `evenEmpty`, also one that has no rows below it. */
export function openingsIn(region: Region, evenEmpty: boolean): TableStart[] {
  const { grid } = region;
  const paragraphs = paragraphsOf(region);
  const openings: TableStart[] = [];
  for (const [index, own] of paragraphs.entries()) {
    if (own.every(({ entries }) => entries.length < 2)) continue;
    const next = paragraphs.at(index + 1) ?? [];
    const isBare = own.slice(0, -1).every(isTitle) && isAllWords(grid, own[own.length - 1]);
    const runsOn = isBare && next.length > 0 && !isAllWords(grid, next[0]);
    const opening = openingOf(region, runsOn ? [...own, ...next] : own, paragraphs[index - 1]);
    const { header, keys, body } = opening;
    if (keys.size < 2 || header[0].row > own[own.length - 1].row) continue;
    if (!header.every((line) => isAllWords(grid, line) || namesRunOfPeriods(grid, line))) continue;
    if (passesForData(opening, openings.at(-1))) continue;
    const isEmpty = evenEmpty && body.length === 0;
    if (isEmpty || namesValues(region, opening) || standsApart(region, opening, openings.at(-1)))
      openings.push(opening);
  }
  if (headGroups(grid, openings, paragraphs)) return [];
  if (openings.length === 0 || openings[0].start === paragraphs[0][0].row) return openings;

  // The first table need not be as plain as those that must be told from it.
  const top = openingOf(region, linesFrom(region, region.start, 200));
  const body = top.body.filter(({ row }) => row < openings[0].start);
  return body.length > 0 ? [{ ...top, body }, ...openings] : openings;
}
