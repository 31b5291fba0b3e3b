import { lowerBound } from "./cells.ts";
import { CellKind, type CellRange, type ExcelTable, type SheetRemarks, type SumFormula } from "./sheet.ts";

/**
 * A sheet or a text file as rows of UTF-8 cells, so that finding and typing a table exist once. A "row" is an index
 * into the stored rows, and a "cell" an index into the stored cells; columns count from 1.
 */
export interface Grid extends SheetRemarks {
  /** The file's own number for each stored row, ascending. */
  rowNumbers: Uint32Array;
  /** The cells of a row are those from `rowStarts[row]` up to `rowStarts[row + 1]`. */
  rowStarts: Uint32Array;
  /** The text of a cell lies from `offsets[cell]` up to `offsets[cell + 1]`. */
  offsets: Uint32Array;
  bytes: Uint8Array;
  /** Null for a text file, whose rows hold every cell from the first column on. */
  columns: Uint16Array | null;
  /** Null for a text file. A cell that is not text is spelled as DuckDB would: 1234.5, 2026-07-31. */
  kinds: Uint8Array | null;
  merges: CellRange[];
  tables: ExcelTable[];
  hiddenRows: number[];
  sums?: SumFormula[];
  /** The file's numbers for the rows on which a web page's tables begin. */
  tableStarts?: number[];
  /** Present for delimited text. */
  scanned?: Scanned;
  /** Present where the format names its columns (Parquet, JSON): every stored row is then data, and none a header. */
  fields?: RecordField[];
}

/** What splitting a text showed of its shape. */
export interface Scanned {
  delimiter: string;
  widestRow: number;
  /** The stored rows in which a quoted field holds a line break. */
  multilineRows: number[];
  /** Whether no line break follows the last row. */
  endsInLine: boolean;
}

export interface RecordField {
  name: string;
  /** The type that the file declares, which holds every cell of the column. An empty cell is then an empty string. */
  type?: string;
}

export const NO_CELL = -1;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decode(bytes: Uint8Array, start: number, end: number): string {
  // A decoder call costs more than building a short ASCII string.
  if (end - start > 24) return decoder.decode(bytes.subarray(start, end));
  let text = "";
  for (let at = start; at < end; at++) {
    if (bytes[at] > 127) return decoder.decode(bytes.subarray(start, end));
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}

export function textOf(grid: Grid, cell: number): string {
  return cell === NO_CELL ? "" : decode(grid.bytes, grid.offsets[cell], grid.offsets[cell + 1]);
}

export function kindOf(grid: Grid, cell: number): number {
  return grid.kinds ? grid.kinds[cell] : CellKind.Text;
}

export function isFilled(grid: Grid, cell: number): boolean {
  if (cell === NO_CELL) return false;
  const { bytes, offsets } = grid;
  for (let at = offsets[cell], end = offsets[cell + 1]; at < end; at++) {
    if (bytes[at] === 0xc2 && bytes[at + 1] === 0xa0) at++;
    else if (bytes[at] > 32) return true;
  }
  return kindOf(grid, cell) === CellKind.Uncalculated;
}

export function sameBytes({ bytes, offsets }: Grid, one: number, other: number): boolean {
  const length = offsets[one + 1] - offsets[one];
  if (length !== offsets[other + 1] - offsets[other]) return false;
  for (let at = 0; at < length; at++) if (bytes[offsets[one] + at] !== bytes[offsets[other] + at]) return false;
  return true;
}

export function columnOf(grid: Grid, row: number, cell: number): number {
  return grid.columns ? grid.columns[cell] : cell - grid.rowStarts[row] + 1;
}

export function cellAt(grid: Grid, row: number, column: number): number {
  const end = grid.rowStarts[row + 1];
  const dense = grid.rowStarts[row] + column - 1;
  if (!grid.columns) return dense < end ? dense : NO_CELL;
  if (dense < end && grid.columns[dense] === column) return dense;
  const cell = lowerBound(grid.columns, column, grid.rowStarts[row], end);
  return cell < end && grid.columns[cell] === column ? cell : NO_CELL;
}

/** A text file's record runs over several lines where a quoted field holds line breaks. */
export function lastRowNumberOf(grid: Grid, row: number): number {
  let last = grid.rowNumbers[row];
  if (grid.kinds) return last;
  for (let cell = grid.rowStarts[row]; cell < grid.rowStarts[row + 1]; cell++) {
    last += countLineBreaks(grid.bytes, grid.offsets[cell], grid.offsets[cell + 1]);
  }
  return last;
}

export function countLineBreaks(bytes: Uint8Array, start: number, end: number): number {
  let breaks = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] === 10 || (bytes[at] === 13 && (at + 1 === end || bytes[at + 1] !== 10))) breaks++;
  }
  return breaks;
}

/** A cell's text, cut to fit in a message. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return `"${line.length > 40 ? `${[...line].slice(0, 39).join("")}…` : line}"`;
}
