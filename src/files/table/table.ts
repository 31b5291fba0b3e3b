import type { Overrides } from "../../model/recipe.ts";
import { allocateNew } from "../grid/buffer-pool.ts";
import { lowerBound } from "../grid/cells.ts";
import { cellAt, columnOf, isFilled, kindOf, NO_CELL, type Grid, type RecordField } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { CellKind } from "../grid/sheet.ts";
import type { DecimalMark } from "../values/number.ts";
import { isFigure } from "../values/words.ts";
import type { Ask } from "./asking.ts";
import { readBody, type Body, type TableLayout } from "./body.ts";
import type { Chosen, TableHints } from "./choose-block.ts";
import { withChosenRecords, type RowVerdicts } from "./chosen-rows.ts";
import { cutRow, endsInShortRow } from "./cut-row.ts";
import { headingsOf } from "./headings.ts";
import { findLayout, withHeaderSettled } from "./layout.ts";
import { RowLedger } from "./ledger.ts";
import { withSwallowedRows } from "./swallowed-rows.ts";
import { mendWideRows } from "./wide-rows.ts";

/** A merged label: its cell stands for the data rows from `start` up to `end`. */
interface Fill {
  start: number;
  end: number;
  cell: number;
}

export interface TableColumn {
  /** Its column in the grid. */
  position: number;
  header: string;
  fills: Fill[];
  /** The first rows of merged numbers, which count once. */
  mergedAmounts: number[];
  /** Where it is reshaped, its cell for each data row. */
  cells?: Int32Array;
  /** Where it is made from several of the grid's columns, those. */
  gathers?: number[];
}

export interface FoundTable extends Body, TableLayout, Partial<Chosen> {
  grid: Grid;
  columns: TableColumn[];
  /** The columns beside the table's range that hold something in its rows. */
  columnsBeside: number[];
  /** The columns that an answer keeps as text, by position. */
  textColumns?: number[];
  /** Present where the data rows follow one another, and each stores just the columns from 1 to this. */
  evenWidth?: number;
  /** Its rows and columns are those of a stored reading, and today's rules would find others. */
  isPinned?: boolean;
  /** Where it is reshaped, the table as the file has it. */
  asFound?: FoundTable;
}

function usedColumns(grid: Grid, rows: Uint32Array): number[] {
  const used = new Uint8Array(MAX_COLUMNS + 1);
  const found: number[] = [];
  let usedFromLeft = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    while (used[usedFromLeft + 1]) usedFromLeft++;
    for (let cell = grid.rowStarts[row + 1] - 1; cell >= grid.rowStarts[row]; cell--) {
      const column = columnOf(grid, row, cell);
      if (column <= usedFromLeft) break;
      if (used[column] || !isFilled(grid, cell)) continue;
      used[column] = 1;
      found.push(column);
    }
  }
  return found.sort((a, b) => a - b);
}

function evenWidthOf({ rowStarts, columns }: Grid, rows: Uint32Array): number | undefined {
  if (rows.length === 0 || rows[rows.length - 1] - rows[0] !== rows.length - 1) return undefined;
  const width = rowStarts[rows[0] + 1] - rowStarts[rows[0]];
  for (let row = rows[0], end = row + rows.length; row < end; row++) {
    const next = rowStarts[row + 1];
    if (next - rowStarts[row] !== width || (columns && columns[next - 1] !== width)) return undefined;
  }
  return width;
}

function applyMerges(grid: Grid, rows: Uint32Array, bodyStart: number, columns: TableColumn[]): void {
  const byPosition = new Map(columns.map((column) => [column.position, column]));
  for (const { firstRow, lastRow, firstColumn } of grid.merges) {
    const column = byPosition.get(firstColumn);
    const row = lowerBound(grid.rowNumbers, firstRow);
    if (!column || lastRow === firstRow || row < bodyStart || grid.rowNumbers[row] !== firstRow) continue;
    const cell = cellAt(grid, row, firstColumn);
    if (!isFilled(grid, cell)) continue;
    const [start, end] = [row, lowerBound(grid.rowNumbers, lastRow + 1)].map((stored) => lowerBound(rows, stored));
    if (isAmount(grid, cell)) column.mergedAmounts.push(firstRow);
    else column.fills.push({ start, end, cell });
  }
}

function isAmount(grid: Grid, cell: number): boolean {
  return kindOf(grid, cell) === CellKind.Uncalculated || isFigure(grid, cell);
}

/** Null where the grid holds nothing. */
export function findTable(
  parsed: Grid,
  overrides: Overrides,
  hints: TableHints & { decimalMark: DecimalMark; ask: Ask; deciding?: RowVerdicts },
): FoundTable | null {
  if (parsed.fields) return withChosenRecords(recordTable(parsed, parsed.fields), hints.deciding);
  const found = findLayout(withSwallowedRows(parsed, hints.ask), overrides, hints);
  if (!found) return null;
  const isGiven = overrides.headerRows !== undefined || found.bounded;
  const settled = isGiven ? found : withHeaderSettled(found, hints.ask);
  settled.decided = hints.deciding?.(settled);
  const { layout, body } = readMended(settled, hints.decimalMark, hints.ask);
  const { grid } = layout.region;
  const headings = headingsOf(grid, layout.header);
  const { firstColumn, lastColumn } = layout.region;
  const isInside = (column: number): boolean => column >= firstColumn && column <= lastColumn;
  const used = usedColumns(grid, body.rows);
  const columns = [...new Set([...headings.keys(), ...used.filter(isInside)])]
    .sort((a, b) => a - b)
    .map((position) => ({ position, header: headings.get(position) ?? "", fills: [], mergedAmounts: [] }));
  if (columns.length === 0) return null;
  applyMerges(grid, body.rows, layout.bodyStart, columns);
  const columnsBeside = used.filter((column) => !isInside(column));
  return { ...layout, ...body, grid, columns, columnsBeside, evenWidth: evenWidthOf(grid, body.rows) };
}

function findCells(grid: Grid, rows: Uint32Array, position: number, cells: Int32Array): void {
  const { rowStarts, columns } = grid;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] | 0;
    const dense = (rowStarts[row] + position - 1) | 0;
    const isInPlace = dense < (rowStarts[row + 1] | 0) && (columns === null || columns[dense] === position);
    cells[index] = isInPlace ? dense : cellAt(grid, row, position);
  }
}

function countOff(first: number, step: number, cells: Int32Array): void {
  for (let index = 0, cell = first | 0; index < cells.length; index++, cell = (cell + step) | 0) cells[index] = cell;
}

/** A column's cell in each data row from `start` up to `end`, or NO_CELL. */
export function cellsOf(
  table: FoundTable,
  column: TableColumn,
  start = 0,
  end = table.rows.length,
  allocate = allocateNew,
): Int32Array {
  if (column.cells) return column.cells.slice(start, end);
  const cells = new Int32Array(allocate(4 * (end - start)).buffer, 0, end - start);
  const { grid, rows, evenWidth = 0 } = table;
  if (column.position > evenWidth) findCells(grid, rows.subarray(start, end), column.position, cells);
  else countOff(grid.rowStarts[rows[0]] + start * evenWidth + column.position - 1, evenWidth, cells);
  for (const fill of column.fills) {
    for (let index = Math.max(fill.start, start); index < Math.min(fill.end, end); index++) {
      if (cells[index - start] === NO_CELL) cells[index - start] = fill.cell;
    }
  }
  return cells;
}

/** The file's own number for a data row. */
export function fileRowOf(table: FoundTable, index: number): number {
  return table.grid.rowNumbers[table.rows[index]];
}

/** A file of records has no table to find: a row that is blank, or is called "Total", is data like any other. */
function recordTable(grid: Grid, fields: RecordField[]): FoundTable | null {
  if (fields.length === 0) return null;
  return {
    grid,
    region: { grid, start: 0, end: grid.rowNumbers.length, firstColumn: 1, lastColumn: fields.length },
    columns: fields.map(({ name }, at) => ({ position: at + 1, header: name.trim(), fills: [], mergedAmounts: [] })),
    rows: grid.rowNumbers.map((_, row) => row),
    ledger: new RowLedger(grid),
    titles: [],
    header: [],
    bodyStart: 0,
    bounded: true,
    declaredTotalsFrom: Infinity,
    totals: [],
    columnsBeside: [],
  };
}

function deciding<T extends TableLayout>(layout: T, rows: number[], verdict: "data" | "chosen"): T {
  if (rows.length === 0) return layout;
  const damaged = new Set(rows);
  return { ...layout, decided: (row: number) => layout.decided?.(row) ?? (damaged.has(row) ? verdict : undefined) };
}

/** Reads a table's body by the answers about its rows that are split or cut short. */
function readMended<T extends TableLayout>(found: T, mark: DecimalMark, ask: Ask): { layout: T; body: Body } {
  const { grid, damaged } = mendWideRows(found, ask);
  const layout = deciding({ ...found, region: { ...found.region, grid } }, damaged, "chosen");
  // A stump looks like a total too, which is not worth asking before it is known to be a whole row.
  const isShort = endsInShortRow(grid);
  const body = readBody(layout, mark, isShort ? ({ formerly }) => formerly : ask);
  const cut = cutRow(layout, body.rows, ask);
  if (!cut) return { layout, body: isShort ? readBody(layout, mark, ask) : body };
  return { layout, body: readBody(deciding(layout, [cut.row], cut.keep ? "data" : "chosen"), mark, ask) };
}
