import type { Grid } from "./grid.ts";
import { MAX_TEXT_BYTES, tooLarge } from "./limits.ts";
import { meaningAt, mentions } from "./meaning.ts";
import { CellKind, DAY, type Sheet } from "./sheet.ts";
import { TextBuffer } from "./text-buffer.ts";

const MOST_QUICK_DECIMALS = 4;
const MOST_REMEMBERED_DATES = 8192;
/** A function that is called often is optimised better than one long loop, which is compiled in mid-run. */
const CELLS_AT_ONCE = 4096;

/** By the number of a day, where it is already spelled in the text. */
type Dates = Map<number, { start: number; end: number }>;

const pad = (value: number, digits = 2): string => String(value).padStart(digits, "0");

/** At 15 significant digits, as Excel shows it: it stores 0.55 as 0.55000000000000004. */
export function spellNumber(value: number): string {
  const shortest = String(value);
  return shortest.length <= 15 ? shortest : String(Number(value.toPrecision(15)));
}

/** What `spellNumber` gives. The fewest decimals that give a number back are also its shortest spelling. */
function appendNumber(text: TextBuffer, value: number): number {
  if ((value | 0) === value && value >= 0) return text.appendDecimal(value | 0, 0);
  for (let scale = 0, factor = 1; scale <= MOST_QUICK_DECIMALS; scale++, factor *= 10) {
    const units = Math.floor(value * factor + 0.5);
    if (units / factor === value && Math.abs(units) < 2 ** 31) return text.appendDecimal(units | 0, scale);
  }
  return text.append(spellNumber(value));
}

export function spellTime(milliseconds: number): string {
  if (milliseconds < 0) return `-${spellTime(-milliseconds)}`;
  const seconds = Math.floor(milliseconds / 1000);
  const fraction = milliseconds % 1000 ? `.${pad(milliseconds % 1000, 3)}` : "";
  return `${pad(Math.floor(seconds / 3600))}:${pad(Math.floor(seconds / 60) % 60)}:${pad(seconds % 60)}${fraction}`;
}

export function spellDate(milliseconds: number): string {
  const date = new Date(milliseconds);
  const day = `${pad(date.getUTCFullYear(), 4)}-${pad(date.getUTCMonth() + 1)}-${pad(date.getUTCDate())}`;
  const time = milliseconds - Math.floor(milliseconds / DAY) * DAY;
  return time ? `${day} ${spellTime(time)}` : day;
}

/** Returns the offset after the cell's text. */
function appendCell(text: TextBuffer, sheet: Sheet, cell: number, dates: Dates): number {
  const value = sheet.values[cell];
  switch (sheet.kinds[cell]) {
    case CellKind.Text:
    case CellKind.Error:
      return sheet.strings.copyTo(text, value | 0);
    case CellKind.Number: {
      const digits = sheet.meanings && meaningAt(sheet, cell)?.zeroPadding;
      return digits ? text.append(pad(value, digits)) : appendNumber(text, value);
    }
    case CellKind.LongNumber:
      return text.append(sheet.strings.textOf(value).padStart(meaningAt(sheet, cell)?.zeroPadding ?? 0, "0"));
    case CellKind.Boolean:
      return text.append(value ? "TRUE" : "FALSE");
    case CellKind.Date: {
      const day = Math.floor(value / DAY) | 0;
      if (day * DAY !== value) return text.append(spellDate(value));
      const known = dates.get(day);
      if (known) return text.appendBytes(text.view, known.start, known.end);
      const spelled = spellDate(value);
      const end = text.append(spelled);
      if (dates.size < MOST_REMEMBERED_DATES) dates.set(day, { start: end - spelled.length, end });
      return end;
    }
    case CellKind.Time:
      return text.append(spellTime(value));
    default:
      return text.append("");
  }
}

function appendCells(text: TextBuffer, sheet: Sheet, offsets: Uint32Array, start: number, dates: Dates): void {
  const end = Math.min(start + CELLS_AT_ONCE, sheet.kinds.length);
  for (let cell = start; cell < end; cell++) offsets[cell + 1] = appendCell(text, sheet, cell, dates);
}

/** A shared string is stored once however many cells use it, so a small file can stand for a great deal of text. */
function roomFor({ kinds, values, strings }: Sheet): number {
  let room = 0;
  for (let cell = 0; cell < kinds.length; cell++) {
    room += kinds[cell] === CellKind.Text ? strings.sizeOf(values[cell] | 0) : 8;
  }
  return room;
}

export function sheetGrid(sheet: Sheet, fileName: string): Grid {
  const room = roomFor(sheet);
  if (room > MAX_TEXT_BYTES) throw tooLarge(fileName, `sheet ${sheet.name} holds more than 1 GB of text`);
  // Room that is never written takes no memory, and spares a copy.
  const text = new TextBuffer(Math.min(2 * room, MAX_TEXT_BYTES));
  const offsets = new Uint32Array(sheet.kinds.length + 1);
  const dates: Dates = new Map();
  for (let cell = 0; cell < sheet.kinds.length; cell += CELLS_AT_ONCE) appendCells(text, sheet, offsets, cell, dates);
  const kinds = mentions(sheet, "precise")
    ? sheet.kinds.map((kind) => (kind === CellKind.LongNumber ? CellKind.Number : kind))
    : sheet.kinds;
  const { name, values, strings, ...shared } = sheet;
  return { ...shared, offsets, bytes: text.bytes, kinds };
}
