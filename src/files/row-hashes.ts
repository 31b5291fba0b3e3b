import { columnValues } from "./column-values.ts";
import type { Table } from "./table/table.ts";
import { decimalOf } from "./typing/column-type.ts";
import type { Decision } from "./typing/decide.ts";

const ROWS_AT_ONCE = 65_536;

/** Mixes a column's values into two 32-bit hashes for each row. */
function mixColumn(hashes: Int32Array, decision: Decision, table: Table, start: number, end: number): void {
  const { data, offsets, validity } = columnValues(decision, table, start, end, false);
  const { type } = decision.column;
  const width = decimalOf(type) ? 16 : type === "DATE" ? 4 : 8;
  let low = 0;
  let high = 0;
  function mix(unit: number): void {
    low = Math.imul(low ^ unit, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 13;
  }
  for (let index = 0; index < end - start; index++) {
    const slot = 2 * (start + index);
    low = hashes[slot];
    high = hashes[slot + 1];
    if ((validity[index >> 3] >> (index & 7)) & 1) {
      if (type === "BOOLEAN") mix((data[index >> 3] >> (index & 7)) & 1);
      else {
        const last = offsets ? offsets[index + 1] : (index + 1) * width;
        for (let at = offsets ? offsets[index] : index * width; at < last; at++) mix(data[at]);
      }
    }
    // No byte has this value, so it marks where a value ends.
    mix(256);
    hashes[slot] = low;
    hashes[slot + 1] = high;
  }
}

/** Of the values as they are loaded, so that 1.5 in one file is "1,50" in another. */
export function rowHashes(table: Table, decisions: Decision[]): BigUint64Array {
  const { length } = table.rows;
  const hashes = new Int32Array(2 * length);
  for (let start = 0; start < length; start += ROWS_AT_ONCE) {
    for (const decision of decisions) mixColumn(hashes, decision, table, start, Math.min(length, start + ROWS_AT_ONCE));
  }
  return new BigUint64Array(hashes.buffer);
}

function firstAtLeast(sorted: BigUint64Array, hash: bigint): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < hash) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Marks the unmarked rows that `sorted` has too, and counts them. One earlier row answers for just one later row. */
export function markRepeats(hashes: BigUint64Array, sorted: BigUint64Array, marks: Uint8Array): number {
  const used = new Uint32Array(sorted.length + 1);
  let count = 0;
  for (let index = 0; index < hashes.length; index++) {
    if (marks[index]) continue;
    const first = firstAtLeast(sorted, hashes[index]);
    if (sorted[first + used[first]] !== hashes[index]) continue;
    used[first]++;
    marks[index] = 1;
    count++;
  }
  return count;
}
