import type { Recipe } from "../../model/recipe.ts";
import { columnLetters } from "../grid/cells.ts";
import type { Grid } from "../grid/grid.ts";
import type { CellRange } from "../grid/sheet.ts";
import { headerKey, type RowSample } from "./region.ts";

/** The header's text for each column that has any. */
export type Headings = Map<number, string>;

export const MOST_HEADER_ROWS = 4;

function mergesFrom(grid: Grid, line: RowSample): CellRange[] {
  const number = grid.rowNumbers[line.row];
  return grid.merges.filter((merge) => merge.firstRow === number);
}

function mergesAcross(grid: Grid, line: RowSample): CellRange[] {
  return mergesFrom(grid, line).filter((merge) => merge.lastColumn > merge.firstColumn);
}

function textsOf(line: RowSample): Headings {
  return new Map(line.entries.map(({ column, text }) => [column, text]));
}

/** An upper heading covers its merge or, in a row without merges, the gap up to the next heading in or above its row. */
export function headingsOf(grid: Grid, header: readonly RowSample[]): Headings {
  if (header.length === 0) return new Map();
  let below = textsOf(header[header.length - 1]);
  for (let level = header.length - 2; level >= 0; level--) {
    const merges = mergesAcross(grid, header[level]);
    const starts = new Set(header.slice(0, level + 1).flatMap(({ entries }) => entries.map(({ column }) => column)));
    const headings = new Map(below);
    for (const { column, text } of header[level].entries) {
      let last = merges.find((merge) => merge.firstColumn === column)?.lastColumn ?? column;
      while (merges.length === 0 && below.has(last) && below.has(last + 1) && !starts.has(last + 1)) last++;
      headings.set(column, text);
      for (let covered = column; covered <= last; covered++) {
        if (below.has(covered)) headings.set(covered, `${text} ${below.get(covered)}`);
      }
    }
    below = headings;
  }
  return below;
}

export function headingKeys(headings: Headings): Set<string> {
  return new Set([...headings.values()].map(headerKey));
}

function repeatsIn(headings: Headings): number {
  return headings.size - headingKeys(headings).size;
}

/**
 * Only where the top row has merges, gaps or repeats, and supplies what the others lack to name every column apart.
 * A label over no column of the `body`, such as a date in the corner, supplies nothing.
 */
export function formOneHeader(grid: Grid, header: readonly RowSample[], body: readonly RowSample[]): boolean {
  const [top, ...rest] = header;
  if (rest.length === 0 || rest.some(({ afterBlank }) => afterBlank)) return false;
  const [above, below, all] = [textsOf(top), headingsOf(grid, rest), headingsOf(grid, header)];
  const isTitle = above.size === 1 && top.entries[0].column <= Math.min(...below.keys());
  const spans = mergesAcross(grid, top).length > 0 || above.size < all.size || repeatsIn(above) > 0;
  if (isTitle || !spans) return false;

  const used = new Set(body.flatMap(({ entries }) => entries.map(({ column }) => column)));
  for (const { firstColumn, firstRow, lastRow } of mergesFrom(grid, top)) if (lastRow > firstRow) used.add(firstColumn);
  const namesMore = [...above.keys()].some((column) => !below.has(column) && (body.length === 0 || used.has(column)));
  const joined = new Map([...all].filter(([column]) => below.has(column)));
  return (namesMore || repeatsIn(below) > 0) && repeatsIn(joined) === 0;
}

interface Headed {
  header: string;
  position?: number;
}

/** What a rule calls a column. It is the file's word, so that renaming the column changes no rule. */
export function columnLabel({ header, position = 0 }: Headed): string {
  return header || `column_${columnLetters(position)}`;
}

/** Tells the column that a rule names, also under a header that was mapped to it. */
export function isLabelled(label: string, { columns }: Pick<Recipe, "columns">): (column: Headed) => boolean {
  const key = headerKey(label);
  const aliases = columns.find(({ header }) => headerKey(header) === key)?.aliases ?? [];
  const keys = new Set([key, ...aliases.map(headerKey)]);
  return (column) => keys.has(headerKey(columnLabel(column)));
}
