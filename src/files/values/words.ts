import { kindOf, textOf, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";
import { DATE_ORDERS, guessed, readMoment, readTime } from "./moment.ts";
import { DECIMAL_MARKS, readNumber } from "./number.ts";

/** Statistics offices write dots, a colon or a letter in brackets for what is unknown or withheld. */
const MISSING = /^(n\/a|na|n\.a\.|null|\\n|\p{Sc}?\s*(-{1,3}|–|—)\s*\p{Sc}?|\.{1,3}|[…:*]|\[[a-z]\])$/iu;
/** As spreadsheets in any language and programs write them: #DIV/0!, #WERT!, #N/A, Err:502, ####, NaN, -inf. */
const ERROR = /^(#[¡¿]?[\p{L}/_]{3,}0?[!?]|#n[/.]?[abdv]|#{3,}|err:\d{3}|[-+]?(nan|inf|infinity|∞))$/iu;

function matches(grid: Grid, cell: number, pattern: RegExp): boolean {
  const first = grid.bytes[grid.offsets[cell]];
  // No mark starts with a digit, which spares most amounts a string.
  if (first >= 48 && first <= 57) return false;
  return grid.offsets[cell + 1] - grid.offsets[cell] <= 24 && pattern.test(textOf(grid, cell).trim());
}

/** What a calculation that failed leaves in place of a value. */
export function isError(grid: Grid, cell: number): boolean {
  const kind = kindOf(grid, cell);
  return kind === CellKind.Text ? matches(grid, cell, ERROR) : kind === CellKind.Error;
}

/** A mark that stands for no value, where it is among numbers or dates. Among words, NA is Namibia. */
export function isMissingMark(grid: Grid, cell: number): boolean {
  const kind = kindOf(grid, cell);
  if (kind !== CellKind.Text) return kind === CellKind.Error || kind === CellKind.Uncalculated;
  return matches(grid, cell, MISSING) || matches(grid, cell, ERROR);
}

function spells(bytes: Uint8Array, start: number, end: number, word: string): boolean {
  if (end - start !== word.length) return false;
  for (let at = 0; at < word.length; at++) if ((bytes[start + at] | 32) !== word.charCodeAt(at)) return false;
  return true;
}

export function readBoolean({ bytes, offsets }: Grid, cell: number): boolean | null {
  let start = offsets[cell];
  let end = offsets[cell + 1];
  while (start < end && bytes[start] === 32) start++;
  while (end > start && bytes[end - 1] === 32) end--;
  if (spells(bytes, start, end, "true")) return true;
  return spells(bytes, start, end, "false") ? false : null;
}

/** Whether the cell is written ="007", which exports use to stop a spreadsheet from dropping the zeros. */
export function isGuarded({ bytes, offsets }: Grid, cell: number): boolean {
  const start = offsets[cell];
  const end = offsets[cell + 1];
  return bytes[start] === 61 && end - start >= 3 && bytes[start + 1] === 34 && bytes.indexOf(34, start + 2) === end - 1;
}

export function isFigure(grid: Grid, cell: number): boolean {
  return DECIMAL_MARKS.some((mark) => readNumber(grid, cell, mark));
}

export function isDate(grid: Grid, cell: number): boolean {
  return DATE_ORDERS.some((order) => readMoment(grid, cell, guessed(order)));
}

/** Digits that must stay text, such as 00123. */
export function isCode(grid: Grid, cell: number): boolean {
  return isGuarded(grid, cell) || (/^\+?\d+$/.test(textOf(grid, cell).trim()) && !isFigure(grid, cell));
}

/** Whether a filled cell holds data of some type, and so is unlikely to be a heading. */
export function isValue(grid: Grid, cell: number): boolean {
  if (kindOf(grid, cell) !== CellKind.Text) return true;
  if (isFigure(grid, cell) || isDate(grid, cell) || isCode(grid, cell)) return true;
  return readTime(grid, cell) !== null || readBoolean(grid, cell) !== null;
}

/** The length of the UTF-8 space that starts at `at`, or 0. These are the spaces that `String.trim` knows. */
function spaceAt(bytes: Uint8Array, at: number): number {
  const first = bytes[at];
  if (first < 0xc2) return first === 32 || (first >= 9 && first <= 13) ? 1 : 0;
  if (first === 0xc2) return bytes[at + 1] === 0xa0 ? 2 : 0;
  if (first < 0xe1 || first > 0xef) return 0;
  const code = ((first & 15) << 12) | ((bytes[at + 1] & 63) << 6) | (bytes[at + 2] & 63);
  return String.fromCharCode(code).trim() === "" ? 3 : 0;
}

export function afterSpaces(bytes: Uint8Array, start: number, end: number): number {
  for (let length; start < end && (length = spaceAt(bytes, start)) > 0;) start += length;
  return start;
}

export function beforeSpaces(bytes: Uint8Array, start: number, end: number): number {
  while (end > start) {
    let last = end - 1;
    while (last > start && (bytes[last] & 0xc0) === 0x80) last--;
    if (spaceAt(bytes, last) === 0) break;
    end = last;
  }
  return end;
}
