import { BufferPool } from "../grid/buffer-pool.ts";
import type { FoundTable } from "../table/table.ts";
import { decimalOf } from "../typing/column/column-type.ts";
import type { Converted } from "../typing/column/convert.ts";
import { columnValues, type Decision } from "../typing/decide.ts";

/** Few enough that their cells stay in the processor's cache from one column to the next. */
const ROWS_AT_ONCE = 4096;

/** Mixes a column's values into two 32-bit hashes for each row: text by the byte, and other types by the word. */
function mixColumn(hashes: Int32Array, { data, offsets, validity }: Converted, type: string): void {
  const words = offsets ? undefined : new Int32Array(data.buffer);
  const width = decimalOf(type) ? 4 : type === "DATE" ? 1 : type === "BOOLEAN" ? 0 : 2;
  for (let index = 0; index < hashes.length >> 1; index++) {
    const isValid = (validity[index >> 3] >> (index & 7)) & 1;
    const first = offsets ? offsets[index] : index * width;
    const end = !isValid ? first : offsets ? offsets[index + 1] : first + width;
    // The last unit tells where a value ends, and holds a boolean.
    const last = !isValid ? -1 : width === 0 ? (data[index >> 3] >> (index & 7)) & 1 : 256;
    let low = hashes[2 * index];
    let high = hashes[2 * index + 1];
    for (let at = first; at <= end; at++) {
      const unit = at === end ? last : words ? words[at] : data[at];
      low = Math.imul(low ^ unit, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high ^ unit, 0x85ebca6b);
      high ^= high >>> 13;
    }
    hashes[2 * index] = low;
    hashes[2 * index + 1] = high;
  }
}

function mixTable(hashes: Int32Array, table: FoundTable, decisions: Decision[], scratch: BufferPool): void {
  const { length } = table.rows;
  for (let start = 0; start < length; start += ROWS_AT_ONCE) {
    const end = Math.min(length, start + ROWS_AT_ONCE);
    for (const decision of decisions) {
      scratch.reset();
      const values = columnValues(decision, table, start, end, false, scratch.allocate);
      mixColumn(hashes.subarray(2 * start, 2 * end), values, decision.column.type);
    }
  }
}

/** Two for each row of each table. Of the values as they are loaded, so that 1.5 in one file is "1,50" in another. */
export function rowHashes(tables: FoundTable[], decisions: Decision[]): { all: Int32Array; byTable: Int32Array[] } {
  // From zero, a row that begins with zeros would stay there.
  const all = new Int32Array(2 * tables.reduce((sum, { rows }) => sum + rows.length, 0)).fill(0x6a09e667);
  const scratch = new BufferPool();
  let end = 0;
  const byTable = tables.map((table) => {
    const hashes = all.subarray(end, (end += 2 * table.rows.length));
    mixTable(hashes, table, decisions, scratch);
    return hashes;
  });
  return { all, byTable };
}
