/** Gives `length` bytes of zeros at the start of a buffer, which may be longer. */
export type Allocate = (length: number) => Uint8Array<ArrayBuffer>;

export const allocateNew: Allocate = (length) => new Uint8Array(length);

/** Memory that serves one batch after another, since touching new memory costs as much as filling it. */
export class BufferPool {
  readonly #buffers: ArrayBuffer[] = [];
  #taken = 0;

  readonly allocate: Allocate = (length) => {
    const place = this.#taken++;
    if ((this.#buffers[place]?.byteLength ?? -1) >= length)
      return new Uint8Array(this.#buffers[place], 0, length).fill(0);
    // With room for a next batch of longer text, and in whole words of 64 bits.
    this.#buffers[place] = new ArrayBuffer(8 * Math.ceil(length / 7));
    return new Uint8Array(this.#buffers[place], 0, length);
  };

  /** All that was allocated may be given out again. */
  reset(): void {
    this.#taken = 0;
  }
}

export function doubled<T extends Uint8Array | Uint16Array | Uint32Array | Float64Array>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(2 * array.length);
  larger.set(array);
  return larger;
}
