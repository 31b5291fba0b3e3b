import type { Value } from "../model/table.ts";

/** Arrow's number for the type of a VARCHAR. */
const UTF8 = 5;

interface Chunk {
  typeId: number;
  length: number;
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

const decoder = new TextDecoder();

export function rowsOf(batch: ArrowBatch): Value[][] {
  const rows = Array.from({ length: batch.numRows }, (): Value[] => []);
  for (let column = 0; column < batch.numCols; column++) {
    const vector = batch.getChildAt(column);
    let row = 0;
    for (const value of (vector && asciiValues(vector)) ?? vector ?? []) {
      rows[row++]?.push(value === null ? null : String(value));
    }
  }
  return rows;
}

/** Arrow decodes each text by itself, which is most of the time of reading rows. ASCII can be decoded once and cut. */
function asciiValues({ data }: Vector): Value[] | undefined {
  const found: Value[] = [];
  for (const chunk of data) {
    if (chunk.typeId !== UTF8) return undefined;
    const { length, values, valueOffsets: offsets } = chunk;
    if (length === 0) continue;
    const text = decoder.decode(values.subarray(0, offsets[length]));
    if (text.length !== offsets[length]) return undefined;
    for (let i = 0; i < length; i++) found.push(chunk.getValid(i) ? text.slice(offsets[i], offsets[i + 1]) : null);
  }
  return found;
}
