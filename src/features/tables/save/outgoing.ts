import type { Look } from "../../../model/annotations.ts";
import type { Column, Value } from "../../../model/table.ts";
import { textColumn, valuesOf, type TextColumn } from "../../../model/text-column.ts";

/** Some rows of a table, by column. */
export type Batch = readonly TextColumn[];

/** A table on its way out. It comes in batches, so that a large one neither fills the memory nor holds up the page. */
export interface Outgoing {
  name: string;
  columns: readonly Column[];
  /** By column. Only a workbook takes them. */
  looks?: readonly Look[];
  rowCount: number;
  batches: AsyncIterable<Batch> | Iterable<Batch>;
}

export interface WrittenFile {
  blob: Blob;
  /** What the format could not hold as it is. */
  remarks: string[];
}

export function batchOf(columns: readonly Column[], rows: readonly Value[][]): Batch {
  return columns.map((_, i) => textColumn(rows.map((row) => row[i])));
}

/** A table whose rows are at hand. */
export function outgoingRows(name: string, columns: readonly Column[], rows: readonly Value[][]): Outgoing {
  return { name, columns, rowCount: rows.length, batches: [batchOf(columns, rows)] };
}

export function rowCountOf(batch: Batch): number {
  return batch[0].present.length;
}

export function sizeOf(batch: Batch): number {
  return batch.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

export function rowsIn(batch: Batch): Value[][] {
  const columns = batch.map(valuesOf);
  return columns[0].map((_, row) => columns.map((values) => values[row]));
}

/** Reading a date is slow, and a column has few that differ, so each is converted once. */
export function oncePerDate<T>(type: string, convert: (text: string) => T): (text: string) => T {
  if (type !== "DATE") return convert;
  const known = new Map<string, T>();
  return (text) => {
    let converted = known.get(text);
    if (converted === undefined) known.set(text, (converted = convert(text)));
    return converted;
  };
}
