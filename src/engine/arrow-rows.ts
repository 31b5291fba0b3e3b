import type { Value } from "../model/table.ts";
import { valuesOf, type TextColumn } from "../model/text-column.ts";

/** Arrow's number for the type of a VARCHAR. */
const UTF8 = 5;

interface Chunk {
  typeId: number;
  length: number;
  nullCount: number;
  values: Uint8Array;
  valueOffsets: Int32Array;
  getValid(index: number): boolean;
}

interface Vector extends Iterable<unknown> {
  data: readonly Chunk[];
}

/** The part of an Arrow table, or of one of its batches, that is read here. */
export interface ArrowBatch {
  numRows: number;
  numCols: number;
  getChildAt(index: number): Vector | null;
}

export function rowsOf(batch: ArrowBatch): Value[][] {
  const rows = Array.from({ length: batch.numRows }, (): Value[] => []);
  for (let column = 0; column < batch.numCols; column++) {
    const vector = batch.getChildAt(column);
    const isText = vector?.data[0]?.typeId === UTF8;
    let row = 0;
    for (const value of isText ? valuesOf(joined(vector.data)) : (vector ?? [])) {
      rows[row++]?.push(value === null ? null : String(value));
    }
  }
  return rows;
}

/** Every column must be a VARCHAR. */
export function textColumnsOf(batch: ArrowBatch): TextColumn[] {
  return Array.from({ length: batch.numCols }, (_, column) => joined(batch.getChildAt(column)?.data ?? []));
}

function joined(all: readonly Chunk[]): TextColumn {
  const chunks = all.filter(({ length }) => length > 0);
  const bytes = new Uint8Array(chunks.reduce((sum, { valueOffsets, length }) => sum + valueOffsets[length], 0));
  const present = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0)).fill(1);
  const offsets = new Int32Array(present.length + 1);
  let row = 0;
  for (const chunk of chunks) {
    const { length, values, valueOffsets } = chunk;
    const start = offsets[row];
    bytes.set(values.subarray(0, valueOffsets[length]), start);
    for (let i = 1; i <= length; i++) offsets[row + i] = start + valueOffsets[i];
    if (chunk.nullCount > 0) for (let i = 0; i < length; i++) present[row + i] = Number(chunk.getValid(i));
    row += length;
  }
  return { bytes, offsets, present };
}
