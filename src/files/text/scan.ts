import { viewOf } from "../grid/copy-bytes.ts";
import { countLineBreaks, type Grid } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";

export interface Dialect {
  /** One ASCII character. */
  delimiter: string;
  /** Whether a quote inside quotes is written \" and not "". */
  backslash: boolean;
  /** Whether a space follows every delimiter, as in "a, b, c", and so is no part of a value. */
  spaced?: boolean;
}

export interface Scan {
  grid: Grid;
  /** The scan stops at the first row that is wider than the limit. */
  widestRow: number;
  /** The lines of fields whose quotes do not pair up. */
  oddQuotes: number[];
}

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const BACKSLASH = 92;
const NOT_CLOSED = -1;
const PROGRESS_ROWS = 0x3ffff;

function isPadding(byte: number, delimiter: number): boolean {
  return (byte === SPACE || byte === TAB) && byte !== delimiter;
}

function endsField(bytes: Uint8Array, at: number, delimiter: number): boolean {
  while (isPadding(bytes[at], delimiter)) at++;
  return at >= bytes.length || bytes[at] === delimiter || bytes[at] === LF || bytes[at] === CR;
}

/** What the last search for a closing quote passed on its way. */
const passed = { stray: false, lineBreak: false };

/**
 * Exports often leave quotes inside a field unescaped. Such a field must close on its own line and before the next
 * quoted field opens, so that one stray quote can never swallow the rows below it.
 */
function closingQuote(bytes: Uint8Array, open: number, delimiter: number, backslash: boolean): number {
  passed.stray = passed.lineBreak = false;
  for (let at = open + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      if (passed.stray && bytes[at - 1] === delimiter) return NOT_CLOSED;
      if (bytes[at + 1] === QUOTE && !(passed.stray && endsField(bytes, at + 2, delimiter))) at++;
      else if (endsField(bytes, at + 1, delimiter)) return at;
      else if (passed.lineBreak) return NOT_CLOSED;
      else passed.stray = true;
    } else if (byte === LF || byte === CR) {
      if (passed.stray) return NOT_CLOSED;
      passed.lineBreak = true;
    } else if (backslash && byte === BACKSLASH && (bytes[at + 1] === QUOTE || bytes[at + 1] === BACKSLASH)) at++;
  }
  return NOT_CLOSED;
}

function unescapeTo(bytes: Uint8Array, to: number, start: number, end: number, backslash: boolean): number {
  for (let at = start; at < end; at++) {
    if (at + 1 < end) {
      const next = bytes[at + 1];
      if (
        bytes[at] === QUOTE
          ? next === QUOTE
          : backslash && bytes[at] === BACKSLASH && (next === QUOTE || next === BACKSLASH)
      )
        at++;
    }
    bytes[to++] = bytes[at];
  }
  return to;
}

/** Of a word's four bytes, how many come before the first that is the delimiter, a line break or another control. */
function ordinaryBytes(word: number, fourDelimiters: number): number {
  const other = word ^ fourDelimiters;
  // Only a byte that is less than what is taken from it gains its top bit.
  const stops = (((other - 0x01010101) & ~other) | ((word - 0x0e0e0e0e) & ~word)) & 0x80808080;
  return (32 - Math.clz32((stops - 1) & ~stops)) >> 3;
}

/** Grows to what the whole file will need at the rate seen so far, since doubling would waste hundreds of megabytes. */
function grown(array: Uint32Array, fractionRead: number): Uint32Array<ArrayBuffer> {
  const factor = Math.min(16, Math.max(1.25, 1.05 / fractionRead));
  const larger = new Uint32Array(Math.ceil(array.length * factor));
  larger.set(array);
  return larger;
}

/**
 * Splits UTF-8 text into cells. It overwrites `bytes` with the cells' own text, end to end, to need no second copy.
 * DuckDB's own reader would not do: it gives no line numbers, and types a column from a sample.
 */
export function scan(
  bytes: Uint8Array,
  dialect: Dialect,
  firstLine = 1,
  onProgress?: (fraction: number) => void,
): Scan {
  const delimiter = dialect.delimiter.charCodeAt(0);
  const fourDelimiters = Math.imul(delimiter, 0x01010101);
  const view = viewOf(bytes);
  const length = bytes.length | 0;
  const endsInLine = bytes[length - 1] !== LF && bytes[length - 1] !== CR;
  const oddQuotes: number[] = [];
  const multilineRows: number[] = [];
  let offsets = new Uint32Array(4096);
  let rowStarts = new Uint32Array(1024);
  let rowNumbers = new Uint32Array(1024);
  let at = 0;
  let written = 0;
  let cells = 0;
  let rows = 0;
  let line = firstLine;
  let widestRow = 0;

  for (; at < length && widestRow <= MAX_COLUMNS; at += bytes[at] === CR && bytes[at + 1] === LF ? 2 : 1, line++) {
    if (bytes[at] === LF || bytes[at] === CR) continue;
    if (rows + 2 > rowStarts.length) {
      rowStarts = grown(rowStarts, at / length);
      rowNumbers = grown(rowNumbers, at / length);
    }
    rowNumbers[rows] = line;
    for (; ; at++) {
      let open = at;
      while (open < length && bytes[open] === SPACE && delimiter !== SPACE) open++;
      if (open < length && bytes[open] === QUOTE) {
        const close = closingQuote(bytes, open, delimiter, dialect.backslash);
        if (close === NOT_CLOSED || passed.stray) oddQuotes.push(line);
        if (close !== NOT_CLOSED) {
          if (passed.lineBreak) {
            line += countLineBreaks(bytes, open, close);
            if (multilineRows.at(-1) !== rows) multilineRows.push(rows);
          }
          written = unescapeTo(bytes, written, open + 1, close, dialect.backslash);
          for (at = close + 1; at < length && isPadding(bytes[at], delimiter);) at++;
        }
      }
      if (dialect.spaced && open > at && cells > rowStarts[rows]) at++;
      // Four bytes at a time, once the cells' text has fallen so far behind that they overwrite nothing unread.
      for (let count = 4; count === 4 && at + 4 <= length && written + 4 <= at; at += count, written += count) {
        const word = view.getInt32(at, true);
        view.setInt32(written, word, true);
        count = ordinaryBytes(word, fourDelimiters);
      }
      for (; at < length; at++) {
        const byte = bytes[at];
        if (byte === delimiter || (byte <= CR && (byte === LF || byte === CR))) break;
        bytes[written++] = byte;
      }
      if (cells + 2 > offsets.length) offsets = grown(offsets, at / length);
      offsets[++cells] = written;
      if (at >= length || bytes[at] !== delimiter || cells - rowStarts[rows] > MAX_COLUMNS) break;
    }
    widestRow = Math.max(widestRow, cells - rowStarts[rows]);
    rowStarts[++rows] = cells;
    if ((rows & PROGRESS_ROWS) === 0) onProgress?.(at / length);
  }

  const stored = {
    rowNumbers: rowNumbers.subarray(0, rows),
    rowStarts: rowStarts.subarray(0, rows + 1),
    offsets,
    bytes,
  };
  const scanned = { delimiter: dialect.delimiter, widestRow, multilineRows, endsInLine };
  const grid = { ...stored, scanned, columns: null, kinds: null, merges: [], tables: [], hiddenRows: [] };
  return { grid, widestRow, oddQuotes };
}
