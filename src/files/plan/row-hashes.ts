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

/** Two for each row. Of the values as they are loaded, so that 1.5 in one file is "1,50" in another. */
export function rowHashes(table: FoundTable, decisions: Decision[]): Int32Array {
  const { length } = table.rows;
  // From zero, a row that begins with zeros would stay there.
  const hashes = new Int32Array(2 * length).fill(0x6a09e667);
  const scratch = new BufferPool();
  for (let start = 0; start < length; start += ROWS_AT_ONCE) {
    const end = Math.min(length, start + ROWS_AT_ONCE);
    for (const decision of decisions) {
      scratch.reset();
      const values = columnValues(decision, table, start, end, false, scratch.allocate);
      mixColumn(hashes.subarray(2 * start, 2 * end), values, decision.column.type);
    }
  }
  return hashes;
}

/** How often each row occurs in a file: a hash table with linear probing, since a Map of a million rows is slow. */
export class RowCounts {
  size = 0;
  /** Three numbers each: a row's two hashes, and its count. */
  readonly #slots: Int32Array;

  constructor(hashes: Int32Array, leftOut?: Uint8Array) {
    const slots = (this.#slots = new Int32Array(3 * (hashes.length + 1)));
    for (let index = 0; index < hashes.length >> 1; index++) {
      if (leftOut?.[index]) continue;
      const slot = 3 * this.#slotOf(hashes, index);
      slots[slot] = hashes[2 * index];
      slots[slot + 1] = hashes[2 * index + 1];
      slots[slot + 2]++;
      this.size++;
    }
  }

  /** Marks the unmarked rows that are here too, and counts them. One row here answers for just one of them. */
  markRepeats(hashes: Int32Array, marks: Uint8Array): number {
    const used = new Int32Array(this.#slots.length / 3);
    let count = 0;
    for (let index = 0; index < marks.length; index++) {
      const slot = this.#slotOf(hashes, index);
      if (marks[index] || this.#slots[3 * slot + 2] === 0 || used[slot] === this.#slots[3 * slot + 2]) continue;
      used[slot]++;
      marks[index] = 1;
      count++;
    }
    return count;
  }

  /** The row's own slot, or the free one that it would take. */
  #slotOf(hashes: Int32Array, index: number): number {
    const slots = this.#slots;
    const low = hashes[2 * index];
    const high = hashes[2 * index + 1];
    const capacity = (slots.length / 3) | 0;
    let slot = (low >>> 1) % capacity;
    while (slots[3 * slot + 2] > 0 && (slots[3 * slot] !== low || slots[3 * slot + 1] !== high)) {
      slot = (slot + 1) % capacity;
    }
    return slot;
  }
}
