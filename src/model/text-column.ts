/// <reference lib="es2024.string" />
import type { Value } from "./table.ts";

/** A column's values as UTF-8, end to end, so that many can pass to a file with no string for each. */
export interface TextColumn {
  bytes: Uint8Array;
  /** Where each value starts, and then where the last one ends. */
  offsets: Int32Array;
  /** For each value, 0 if it is NULL and otherwise 1. */
  present: Uint8Array;
}

/** Of the UTF-16 units in a string, how many start at this byte of its UTF-8. */
function unitsAt(byte: number): number {
  return byte >= 0xf0 ? 2 : byte >> 6 === 0b10 ? 0 : 1;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Decodes once and cuts, since decoding each value by itself takes several times as long. */
export function valuesOf({ bytes, offsets, present }: TextColumn): Value[] {
  const text = decoder.decode(bytes);
  const isAscii = text.length === bytes.length;
  const values = new Array<Value>(present.length);
  for (let i = 0, end = 0; i < present.length; i++) {
    const start = end;
    if (isAscii) end = offsets[i + 1];
    else for (let at = offsets[i]; at < offsets[i + 1]; at++) end += unitsAt(bytes[at]);
    values[i] = present[i] ? text.slice(start, end) : null;
  }
  return values;
}

export function textColumn(values: readonly Value[]): TextColumn {
  // Or half of a character could pair up with the next value's.
  const texts = values.map((value) => value?.toWellFormed() ?? "");
  const bytes = new TextEncoder().encode(texts.join(""));
  const offsets = new Int32Array(values.length + 1);
  const present = new Uint8Array(values.length);
  for (let i = 0, end = 0; i < values.length; i++) {
    for (let units = texts[i].length; units > 0 || unitsAt(bytes[end]) === 0; end++) units -= unitsAt(bytes[end]);
    offsets[i + 1] = end;
    present[i] = values[i] === null ? 0 : 1;
  }
  return { bytes, offsets, present };
}
