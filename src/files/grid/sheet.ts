import type { Meanings } from "./meaning.ts";
import type { StringPool } from "./string-pool.ts";

export const CellKind = {
  Empty: 0,
  /** The value indexes `Sheet.strings`. */
  Text: 1,
  Number: 2,
  /** The value is 0 or 1. */
  Boolean: 3,
  /** A date or timestamp. The value is whole milliseconds since 1970-01-01 00:00, in no time zone. */
  Date: 4,
  /** A time of day or a duration. The value is whole milliseconds. */
  Time: 5,
  /** The value indexes `Sheet.strings`: "#DIV/0!". */
  Error: 6,
  /** A formula whose result the file does not hold. */
  Uncalculated: 7,
  /** A whole number of more than 15 digits. The value indexes `Sheet.strings`. In a grid it is a Number. */
  LongNumber: 8,
} as const;
export type CellKind = (typeof CellKind)[keyof typeof CellKind];

/** In milliseconds, as dates and times are stored. */
export const DAY = 86_400_000;

/** Rows and columns count from 1, and both ends are included. */
export interface CellRange {
  firstRow: number;
  lastRow: number;
  firstColumn: number;
  lastColumn: number;
}

export interface ExcelTable {
  name: string;
  range: CellRange;
  headerRows: number;
  totalRows: number;
}

/** A formula that only adds up other rows of its own column, which lie from `firstRow` to `lastRow`. */
export interface SumFormula {
  row: number;
  column: number;
  firstRow: number;
  lastRow: number;
  /** As xlsx spells it: "SUBTOTAL(9,C4:C7)". */
  formula: string;
}

/** A pivot table, and the names of the fields that it is filtered by. */
export interface PivotFilter {
  range: CellRange;
  fields: string[];
}

/** What a sheet says beside its values. Each is absent where there is nothing to say. */
export interface SheetRemarks {
  meanings?: Meanings;
  /** Where the file marks its formulas for recalculation: for each cell, 1 if it is a formula's result. */
  staleResults?: Uint8Array;
  hiddenColumns?: number[];
  /** The columns whose filter has a condition. */
  filteredColumns?: number[];
  pivotFilters?: PivotFilter[];
}

/**
 * The cells of a sheet that hold something, row after row and left to right, so that a far cell costs no more than a
 * near one. The cells of stored row `i` are those from `rowStarts[i]` up to `rowStarts[i + 1]`.
 */
export interface Sheet extends SheetRemarks {
  name: string;
  /** The sheet's own number for each stored row, ascending. */
  rowNumbers: Uint32Array;
  rowStarts: Uint32Array;
  /** For each cell, its column, from 1. */
  columns: Uint16Array;
  kinds: Uint8Array;
  values: Float64Array;
  strings: StringPool;
  /** Only the first cell of a merge is stored. */
  merges: CellRange[];
  tables: ExcelTable[];
  /** The numbers of rows that are hidden or filtered away. Their cells are stored like any other. */
  hiddenRows: number[];
  sums?: SumFormula[];
}

export interface Workbook {
  /** Worksheets in tab order, without chart sheets. */
  sheets: { name: string; hidden: boolean }[];
  readSheet(name: string, onProgress?: (fraction: number) => void): Promise<Sheet>;
  /** The numbers of a sheet's hidden columns, empty ones too. */
  hiddenColumns(name: string): Promise<number[]>;
  /** What else the file holds that may carry data, in words: "pivot caches". */
  extras?: string[];
}
