import type { Overrides } from "../../model/recipe.ts";
import { lowerBound } from "../grid/cells.ts";
import { columnOf, isFilled, lastRowNumberOf, NO_CELL, textOf, type Grid } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { isMissingMark, isValue } from "../values/words.ts";

/** The part of a grid in which a table is looked for: stored rows from `start` up to `end`. */
export interface Region {
  grid: Grid;
  start: number;
  end: number;
  firstColumn: number;
  lastColumn: number;
}

export function regionOf(grid: Grid, range: Overrides["range"]): Region {
  return {
    grid,
    start: lowerBound(grid.rowNumbers, range?.firstRow ?? 1),
    end: lowerBound(grid.rowNumbers, (range?.lastRow ?? Infinity) + 1),
    firstColumn: range?.firstColumn ?? 1,
    lastColumn: range?.lastColumn ?? MAX_COLUMNS,
  };
}

/** A filled cell. Most who ask for a line want only its shape, so the rest is worked out when it is read. */
export class FilledCell {
  readonly cell: number;
  readonly column: number;
  readonly #grid: Grid;
  #text: string | undefined;
  #isValue: boolean | undefined;

  constructor(grid: Grid, row: number, cell: number) {
    this.#grid = grid;
    this.cell = cell;
    this.column = columnOf(grid, row, cell);
  }

  get text(): string {
    return (this.#text ??= textOf(this.#grid, this.cell).trim());
  }

  get isValue(): boolean {
    return (this.#isValue ??= isValue(this.#grid, this.cell));
  }
}

/** A row's filled cells, looked at closely. Only a few hundred rows of any file are. */
export interface RowSample {
  row: number;
  entries: FilledCell[];
  afterBlank: boolean;
}

/** The row's first filled cell inside the region, from cell `from` on. */
export function nextFilled(region: Region, row: number, from = region.grid.rowStarts[row]): number {
  const { grid } = region;
  for (let cell = from; cell < grid.rowStarts[row + 1]; cell++) {
    const column = columnOf(grid, row, cell);
    if (column > region.lastColumn) break;
    if (column >= region.firstColumn && isFilled(grid, cell)) return cell;
  }
  return NO_CELL;
}

export function lineAt(region: Region, row: number): RowSample {
  const { grid } = region;
  const entries: FilledCell[] = [];
  for (let cell = nextFilled(region, row); cell !== NO_CELL; cell = nextFilled(region, row, cell + 1)) {
    entries.push(new FilledCell(grid, row, cell));
  }
  const afterBlank =
    row > 0 && (nextFilled(region, row - 1) === NO_CELL || grid.rowNumbers[row] > lastRowNumberOf(grid, row - 1) + 1);
  return { row, entries, afterBlank };
}

/** Up to `limit` rows that are not blank, fewer where they are very wide. */
export function linesFrom(region: Region, start: number, limit: number): RowSample[] {
  const lines: RowSample[] = [];
  for (let row = start, cells = 0; row < region.end && lines.length < limit && cells < 100_000; row++) {
    if (nextFilled(region, row) === NO_CELL) continue;
    const line = lineAt(region, row);
    lines.push(line);
    cells += line.entries.length;
  }
  return lines;
}

/** "n/a", "*", "..": neither a value nor a name. */
export function isMark(grid: Grid, { cell, text }: FilledCell): boolean {
  return !/[\p{L}\p{N}\p{Sc}%#]/u.test(text) || isMissingMark(grid, cell);
}

export function typicalWidth(lines: readonly RowSample[]): number {
  const widths = lines.map(({ entries }) => entries.length).sort((a, b) => a - b);
  return widths[widths.length >> 1] ?? 0;
}

/** The columns in which most of these rows hold numbers, dates or the like. */
export function valueColumns(lines: readonly RowSample[]): Set<number> {
  const lead = new Map<number, number>();
  for (const { entries } of lines) {
    for (const { column, isValue } of entries) lead.set(column, (lead.get(column) ?? 0) + (isValue ? 1 : -1));
  }
  return new Set([...lead].filter(([, votes]) => votes > 0).map(([column]) => column));
}

/** Headers match whatever their letter case and spacing. */
export function headerKey(text: string): string {
  return text.normalize("NFC").replace(/\s+/g, " ").trim().toLowerCase();
}
