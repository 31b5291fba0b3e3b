import { NO_CELL, type Grid } from "../../grid/grid.ts";
import { CellKind } from "../../grid/sheet.ts";
import { isoDays, NO_DAY } from "../../values/moment.ts";
import { NOT_PLAIN, plainPoint, plainUnits, type DecimalMark } from "../../values/number.ts";

// Nearly every cell of a long table is written -1234.50 or 2026-07-31. Each loop here takes a run of such cells from
// `index` on, and returns where the run ends. Any other cell is left to `readNumber` or `readMoment`.

/** What a survey notes of plain numbers. */
interface Digits {
  scale: number;
  wholeDigits: number;
  dependsOnSpelling: boolean;
}

const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NUMBER = CellKind.Number;
const TEXT = CellKind.Text;

export function surveyNumbers(grid: Grid, cells: Int32Array, index: number, mark: DecimalMark, seen: Digits): number {
  const { bytes, offsets, kinds } = grid;
  const written = mark === "." ? POINT : COMMA;
  for (; index < cells.length; index++) {
    const cell = cells[index];
    if (cell === NO_CELL) break;
    const kind = kinds === null ? TEXT : kinds[cell];
    if (kind !== TEXT && kind !== NUMBER) break;
    const start = offsets[cell] | 0;
    const end = offsets[cell + 1] | 0;
    const first = start < end && bytes[start] === MINUS ? start + 1 : start;
    const point = plainPoint(bytes, first, end, kind === TEXT ? written : POINT);
    if (point === NOT_PLAIN) break;
    if (point - first > seen.wholeDigits && bytes[first] !== ZERO) seen.wholeDigits = point - first;
    if (end - point - 1 > seen.scale) seen.scale = end - point - 1;
    if (point < end && kind === TEXT) seen.dependsOnSpelling = true;
  }
  return index;
}

/** A column of whole numbers of `size` words each, which count units of `10 ** -scale`. */
export interface UnitsColumn {
  words: Int32Array;
  size: number;
  scale: number;
}

/** Takes only what fits 31 bits, which any type of ten digits or more holds. */
export function storeNumbers(grid: Grid, cells: Int32Array, index: number, mark: DecimalMark, to: UnitsColumn): number {
  const { bytes, offsets, kinds } = grid;
  const { words, size, scale } = to;
  const written = mark === "." ? POINT : COMMA;
  for (; index < cells.length; index++) {
    const cell = cells[index];
    if (cell === NO_CELL) break;
    const kind = kinds === null ? TEXT : kinds[cell];
    if (kind !== TEXT && kind !== NUMBER) break;
    const start = offsets[cell] | 0;
    const end = offsets[cell + 1] | 0;
    const first = start < end && bytes[start] === MINUS ? start + 1 : start;
    const point = plainPoint(bytes, first, end, kind === TEXT ? written : POINT);
    let decimals = point < end ? end - point - 1 : 0;
    if (point === NOT_PLAIN || decimals > scale) break;
    let units = plainUnits(bytes, first, point, end);
    for (; decimals < scale; decimals++) units *= 10;
    if (units > 0x7fffffff) break;
    words[index * size] = first > start ? -units : units;
    if (first > start && units > 0) for (let word = 1; word < size; word++) words[index * size + word] = -1;
  }
  return index;
}

/** Stores the days too, where there is a place for them. */
export function takeIsoDays({ bytes, offsets }: Grid, cells: Int32Array, index: number, to?: Int32Array): number {
  for (; index < cells.length; index++) {
    const cell = cells[index];
    if (cell === NO_CELL) break;
    const days = isoDays(bytes, offsets[cell] | 0, offsets[cell + 1] | 0);
    if (days === NO_DAY) break;
    if (to) to[index] = days;
  }
  return index;
}
