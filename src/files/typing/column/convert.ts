import { allocateNew } from "../../grid/buffer-pool.ts";
import { copyBytes, viewOf } from "../../grid/copy-bytes.ts";
import { isFilled, NO_CELL, type Grid } from "../../grid/grid.ts";
import { readDuration } from "../../values/duration.ts";
import { inUtc, readMoment, readSerial, readTime, type DateReading } from "../../values/moment.ts";
import {
  fitsBigint,
  readNumber,
  roundedTo,
  survivesAsDouble,
  toDouble,
  unitsAt,
  type DecimalMark,
} from "../../values/number.ts";
import { afterSpaces, beforeSpaces, isGuarded, isMissingMark, readBoolean } from "../../values/words.ts";
import { decimalOf } from "./column-type.ts";
import { storeNumbers, takeIsoDays } from "./plain-runs.ts";
import { addTo, newTally, type AppliedWay, type CellTally } from "./profile.ts";

/** A column in Arrow's memory layout. */
export interface Converted {
  data: Uint8Array<ArrayBuffer>;
  /** For text, where each value starts in `data`. */
  offsets?: Int32Array;
  validity: Uint8Array;
  nullCount: number;
  /** Values that the type cannot hold exactly, each now NULL. */
  misfits: CellTally;
}

/** How values are taken where their spelling does not tell. Each is a person's choice. */
export interface Conventions {
  /** Decimals that a chosen type lacks are rounded away. */
  rounds?: boolean;
  /** Debits are negative, as on a bank statement. Otherwise credits are, as in a ledger. */
  negativeDebits?: boolean;
  /** The first of the hundred years that two digits stand for. */
  firstYear?: number;
  /** A time's offset is dropped. Otherwise the time is brought into UTC. */
  dropsOffset?: boolean;
  /** Numbers count days, as in a spreadsheet, and are written with this mark. */
  serialMark?: DecimalMark;
}

/** Stores one cell's value, and says whether it could. */
type ValueSink = (cell: number, index: number) => boolean;

const WORD = 2 ** 32;
const MICROSECONDS_A_DAY = 86_400_000_000;

/** Two's complement, over `size` words of 32 bits. */
function putInteger(words: Int32Array, index: number, size: number, value: number | bigint): true {
  const at = index * size;
  if (typeof value === "bigint") {
    for (let word = 0; word < size; word++) words[at + word] = Number(BigInt.asIntN(32, value >> BigInt(32 * word)));
    return true;
  }
  const high = Math.floor(value / WORD);
  words[at] = value - high * WORD;
  words[at + 1] = high;
  if (size === 4 && value < 0) words[at + 2] = words[at + 3] = -1;
  return true;
}

function numberStore(
  grid: Grid,
  buffer: ArrayBuffer,
  type: string,
  mark: DecimalMark,
  conventions: Conventions,
): ValueSink {
  const { rounds, negativeDebits } = conventions;
  const words = new Int32Array(buffer);
  const doubles = new Float64Array(buffer);
  const decimal = decimalOf(type);
  return (cell, index) => {
    const read = readNumber(grid, cell, mark);
    if (!read) return false;
    if (negativeDebits && read.side && read.units) read.units = -read.units;
    const number = rounds && type !== "DOUBLE" ? roundedTo(read, decimal?.scale ?? 0) : read;
    if (type === "DOUBLE") {
      doubles[index] = toDouble(number);
      return survivesAsDouble(number);
    }
    const units = unitsAt(number, decimal?.scale ?? 0);
    if (units === null) return false;
    if (decimal) return number.wholeDigits + decimal.scale <= decimal.width && putInteger(words, index, 4, units);
    return fitsBigint(units) && putInteger(words, index, 2, units);
  };
}

/** Gives a function that stores the run of plainly written values from an index on, and returns where the run ends. */
function plainRun(
  grid: Grid,
  cells: Int32Array,
  buffer: ArrayBuffer,
  type: string,
  way: AppliedWay,
  { serialMark }: Conventions,
): (index: number) => number {
  const words = new Int32Array(buffer);
  if (type === "DATE" && !serialMark) return (index) => takeIsoDays(grid, cells, index, words);
  const decimal = decimalOf(type);
  if (decimal ? decimal.width < 10 : type !== "BIGINT") return (index) => index;
  const column = { words, size: decimal ? 4 : 2, scale: decimal?.scale ?? 0 };
  return (index) => storeNumbers(grid, cells, index, way as DecimalMark, column);
}

function setBits(bits: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end;) {
    const count = Math.min(8 - (at & 7), end - at);
    bits[at >> 3] |= ((1 << count) - 1) << (at & 7);
    at += count;
  }
}

function momentStore(
  grid: Grid,
  buffer: ArrayBuffer,
  type: string,
  order: DateReading,
  conventions: Conventions,
): ValueSink {
  const { firstYear, dropsOffset, serialMark } = conventions;
  const words = new Int32Array(buffer);
  return (cell, index) => {
    const moment = serialMark ? readSerial(grid, cell, serialMark) : readMoment(grid, cell, order, firstYear);
    if (!moment) return false;
    const { days, microseconds } = moment.offset && !dropsOffset ? inUtc(moment) : moment;
    if (type === "DATE") {
      words[index] = days;
      return microseconds === 0;
    }
    // Past the year 2255, a plain number no longer holds every microsecond.
    const isNear = Math.abs(days) < 100_000;
    return putInteger(
      words,
      index,
      2,
      isNear
        ? days * MICROSECONDS_A_DAY + microseconds
        : BigInt(days) * BigInt(MICROSECONDS_A_DAY) + BigInt(microseconds),
    );
  };
}

function storeFor(
  grid: Grid,
  data: Uint8Array<ArrayBuffer>,
  type: string,
  way: AppliedWay,
  conventions: Conventions,
): ValueSink {
  if (type === "DATE" || type === "TIMESTAMP")
    return momentStore(grid, data.buffer, type, way as DateReading, conventions);
  if (type === "TIME" || type === "INTERVAL") {
    const read = type === "TIME" ? readTime : readDuration;
    const words = new Int32Array(data.buffer);
    return (cell, index) => {
      const time = read(grid, cell);
      return time !== null && putInteger(words, index, 2, time);
    };
  }
  if (type !== "BOOLEAN") return numberStore(grid, data.buffer, type, way as DecimalMark, conventions);
  return (cell, index) => {
    const value = readBoolean(grid, cell);
    if (value) data[index >> 3] |= 1 << (index & 7);
    return value !== null;
  };
}

export function convertColumn(
  grid: Grid,
  cells: Int32Array,
  type: string,
  way: AppliedWay,
  allocate = allocateNew,
  conventions: Conventions = {},
): Converted {
  const data = allocate(cells.length * (decimalOf(type) ? 16 : 8));
  const validity = allocate((cells.length + 7) >> 3);
  const store = storeFor(grid, data, type, way, conventions);
  const misfits = newTally();
  let nullCount = cells.length;
  const storeRun = plainRun(grid, cells, data.buffer, type, way, conventions);
  for (let index = 0; index < cells.length; index++) {
    const end = storeRun(index);
    nullCount -= end - index;
    setBits(validity, index, end);
    index = end;
    if (index === cells.length) break;
    const cell = cells[index];
    if (!isFilled(grid, cell)) continue;
    if (store(cell, index)) {
      validity[index >> 3] |= 1 << (index & 7);
      nullCount--;
    } else if (!isMissingMark(grid, cell)) addTo(misfits, index);
  }
  return { data, validity, nullCount, misfits };
}

function sizeOf({ offsets }: Grid, cells: Int32Array): number {
  let size = 0;
  for (let index = 0; index < cells.length; index++) {
    if (cells[index] !== NO_CELL) size += offsets[cells[index] + 1] - offsets[cells[index]];
  }
  return size;
}

/** Returns the number of NULLs. Where the file declares its types, empty text is a value. */
function storeTexts(
  grid: Grid,
  cells: Int32Array,
  { data, offsets, validity }: Pick<Required<Converted>, "data" | "offsets" | "validity">,
  { unguards, trims, isDeclared }: Record<"unguards" | "trims" | "isDeclared", boolean>,
): number {
  const { bytes, offsets: starts } = grid;
  const source = viewOf(bytes);
  const target = viewOf(data);
  let nullCount = cells.length;
  let written = 0;
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index];
    const before = written;
    if (cell !== NO_CELL) {
      const guarded = unguards && isGuarded(grid, cell);
      let start = (starts[cell] + (guarded ? 2 : 0)) | 0;
      let end = (starts[cell + 1] - (guarded ? 1 : 0)) | 0;
      // As a signed byte, all that is not visible ASCII is at most a space.
      if (trims && start < end && source.getInt8(start) <= 32) start = afterSpaces(bytes, start, end);
      if (trims && start < end && source.getInt8(end - 1) <= 32) end = beforeSpaces(bytes, start, end);
      if (start < end) written = copyBytes(source, start, end, target, written);
    }
    offsets[index + 1] = written;
    if (isDeclared ? cell === NO_CELL : written === before) continue;
    validity[index >> 3] |= 1 << (index & 7);
    nullCount--;
  }
  return nullCount;
}

/** `verbatim` keeps the guard around ="007". */
export function convertText(
  grid: Grid,
  cells: Int32Array,
  { verbatim, trims = false }: { verbatim: boolean; trims?: boolean },
  allocate = allocateNew,
): Converted {
  const isDeclared = grid.fields?.some(({ type }) => type !== undefined) ?? false;
  const column = {
    data: allocate(sizeOf(grid, cells)),
    offsets: new Int32Array(allocate(4 * (cells.length + 1)).buffer, 0, cells.length + 1),
    validity: allocate((cells.length + 7) >> 3),
  };
  const nullCount = storeTexts(grid, cells, column, { unguards: !verbatim && !isDeclared, trims, isDeclared });
  return { ...column, nullCount, misfits: newTally() };
}
