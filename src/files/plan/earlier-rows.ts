const NONE = -1;

/**
 * The rows of all earlier files, by their two hashes: a hash table with linear probing, since a Map of a million rows
 * is slow. Equal rows are chained in the order in which they came.
 */
export class EarlierRows {
  #count = 0;
  /** The first row of each chain. */
  readonly #slots: Int32Array;
  readonly #hashes: Int32Array;
  readonly #files: Int32Array;
  readonly #next: Int32Array;
  /** By a chain's first row: its last, and the next that has not answered for a row yet. */
  readonly #last: Int32Array;
  readonly #unused: Int32Array;

  constructor(capacity: number) {
    this.#slots = new Int32Array(2 * capacity + 1).fill(NONE);
    this.#hashes = new Int32Array(2 * capacity);
    this.#files = new Int32Array(capacity);
    this.#next = new Int32Array(capacity).fill(NONE);
    this.#last = new Int32Array(capacity);
    this.#unused = new Int32Array(capacity);
  }

  /** Notes that `file` has a row with the hashes at `index`. */
  add(file: number, hashes: Int32Array, index: number): void {
    const row = this.#count++;
    const slot = this.#slotOf(hashes, index);
    this.#files[row] = file;
    if (this.#slots[slot] === NONE) {
      this.#slots[slot] = this.#unused[row] = row;
      this.#hashes[2 * row] = hashes[2 * index];
      this.#hashes[2 * row + 1] = hashes[2 * index + 1];
    } else this.#next[this.#last[this.#slots[slot]]] = row;
    this.#last[this.#slots[slot]] = row;
  }

  /** For each row, the first file that has it too, or -1. One row here answers for just one of them. */
  holdersOf(hashes: Int32Array, ignored: ReadonlySet<number>): Int32Array {
    const holders = new Int32Array(hashes.length >> 1).fill(NONE);
    const chains: number[] = [];
    for (let index = 0; index < holders.length; index++) {
      const first = this.#slots[this.#slotOf(hashes, index)];
      if (first === NONE) continue;
      chains.push(first);
      let row = this.#unused[first];
      while (row !== NONE && ignored.has(this.#files[row])) row = this.#next[row];
      if (row !== NONE) holders[index] = this.#files[row];
      this.#unused[first] = row === NONE ? NONE : this.#next[row];
    }
    for (const first of chains) this.#unused[first] = first;
    return holders;
  }

  /** The row's own slot, or the free one that it would take. */
  #slotOf(hashes: Int32Array, index: number): number {
    const slots = this.#slots;
    const known = this.#hashes;
    const low = hashes[2 * index];
    const high = hashes[2 * index + 1];
    let slot = (low >>> 1) % slots.length;
    while (slots[slot] !== NONE && (known[2 * slots[slot]] !== low || known[2 * slots[slot] + 1] !== high)) {
      slot = (slot + 1) % slots.length;
    }
    return slot;
  }
}
