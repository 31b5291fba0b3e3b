import { doubled } from "./buffer-pool.ts";
import { decode } from "./grid.ts";
import { TextBuffer } from "./text-buffer.ts";

/** Numbered strings, kept as UTF-8: a million of them cost the garbage collector nothing, and the grid wants bytes. */
export class StringPool {
  /** Counting those of the pool that this one continues. */
  count: number;
  readonly #earlier: StringPool | undefined;
  readonly #first: number;
  readonly #text: TextBuffer;
  #offsets = new Uint32Array(256);

  /** A sheet's own strings are numbered on from `earlier`, the workbook's. */
  constructor(earlier?: StringPool, room = 1024) {
    this.#earlier = earlier;
    this.count = this.#first = earlier?.count ?? 0;
    this.#text = new TextBuffer(room);
  }

  /** Returns the string's number. */
  add(text: string): number {
    return this.#close(this.#text.append(text));
  }

  addBytes(bytes: DataView, start: number, end: number): number {
    return this.#close(this.#text.appendBytes(bytes, start, end));
  }

  has(index: number): boolean {
    return Number.isInteger(index) && index >= 0 && index < this.count;
  }

  /** In bytes. */
  sizeOf(index: number): number {
    if (this.#earlier && index < this.#first) return this.#earlier.sizeOf(index);
    return this.#offsets[index - this.#first + 1] - this.#offsets[index - this.#first];
  }

  textOf(index: number): string {
    if (this.#earlier && index < this.#first) return this.#earlier.textOf(index);
    return decode(this.#text.bytes, this.#offsets[index - this.#first], this.#offsets[index - this.#first + 1]);
  }

  /** Returns the offset in `target` after the string. */
  copyTo(target: TextBuffer, index: number): number {
    if (this.#earlier && index < this.#first) return this.#earlier.copyTo(target, index);
    const own = index - this.#first;
    return target.appendBytes(this.#text.view, this.#offsets[own], this.#offsets[own + 1]);
  }

  #close(end: number): number {
    const next = this.count - this.#first + 1;
    if (next === this.#offsets.length) this.#offsets = doubled(this.#offsets);
    this.#offsets[next] = end;
    return this.count++;
  }
}
