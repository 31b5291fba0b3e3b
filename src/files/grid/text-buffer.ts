import { copyBytes, viewOf } from "./copy-bytes.ts";

const encoder = new TextEncoder();
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const LONGEST_UNITS = "-2147483647.".length;

/** The UTF-8 of a grid's cells, one after another. */
export class TextBuffer {
  bytes: Uint8Array;
  view: DataView;
  #end = 0;

  constructor(room: number) {
    this.bytes = new Uint8Array(room);
    this.view = viewOf(this.bytes);
  }

  /** Returns the offset after the text. */
  append(text: string): number {
    this.#reserve(text.length * 3);
    let end = this.#end;
    const { bytes } = this;
    let at = 0;
    while (at < text.length && text.charCodeAt(at) < 128) bytes[end++] = text.charCodeAt(at++);
    if (at < text.length) end += encoder.encodeInto(text.slice(at), bytes.subarray(end)).written;
    return (this.#end = end);
  }

  appendBytes(source: DataView, start: number, end: number): number {
    this.#reserve(end - start);
    return (this.#end = copyBytes(source, start | 0, end | 0, this.view, this.#end));
  }

  /** Appends `units / 10 ** scale` without making a string, where `units` has 31 bits and a sign. */
  appendDecimal(units: number, scale: number): number {
    this.#reserve(scale + LONGEST_UNITS);
    const { bytes } = this;
    if (units < 0) bytes[this.#end++] = MINUS;
    let rest = Math.abs(units) | 0;
    let digits = 1;
    for (let bound = 10; bound <= rest; bound *= 10) digits++;
    const start = this.#end;
    const end = start + (scale > 0 ? Math.max(digits, scale + 1) + 1 : digits);
    const point = scale > 0 ? end - scale - 1 : -1;
    for (let at = end - 1; at >= start; at--) {
      if (at === point) bytes[at--] = POINT;
      const higher = (rest / 10) | 0;
      bytes[at] = ZERO + rest - higher * 10;
      rest = higher;
    }
    return (this.#end = end);
  }

  #reserve(length: number): void {
    if (this.#end + length > this.bytes.length) this.#grow(length);
  }

  #grow(length: number): void {
    const grown = new Uint8Array(Math.ceil(this.bytes.length * 1.5) + length);
    grown.set(this.bytes.subarray(0, this.#end));
    this.bytes = grown;
    this.view = viewOf(grown);
  }
}
