import { viewOf } from "../../grid/copy-bytes.ts";
import type { Workbook } from "../../grid/sheet.ts";
import { CUT_SHORT, Damage, passwordProtected } from "../../grid/unreadable.ts";
import { readWithSheetJs, westernFormatId } from "./sheetjs.ts";

const Record = {
  Begin: 0x809,
  End: 0x0a,
  Password: 0x2f,
  Formula: 0x06,
  Uncalculated: 0x5e,
  Format: 0x41e,
  Style: 0xe0,
  Sheet: 0x85,
  Columns: 0x7d,
  /** An index of rows, which SheetJS steps over. */
  Skipped: 0xd7,
};
const BEGINS = new Set([0x009, 0x209, 0x409, Record.Begin]);
const CELLS = [0x02, 0x03, 0x04, 0x05, 0x07, 0xbd, 0xd6, 0xfd, 0x203, 0x204, 0x205, 0x206, 0x207, 0x27e, 0x406];
/** The calendar, a continuation, the code page, merges, shared strings, and a row's settings. */
const CONTEXT = [0x22, 0x3c, 0x42, 0xe5, 0xfc, 0x208];
const NEEDED = new Set([...Object.values(Record), ...BEGINS, ...CELLS, ...CONTEXT]);
const FORMULAS = [Record.Formula, 0x206, 0x406];
/** SheetJS loops for ever where a record ends before the length of its text or formula. */
const SHORTEST = new Map<number, number>([
  ...FORMULAS.map((type) => [type, 22] as const),
  ...[0x04, 0xd6, 0xfc, 0x204].map((type) => [type, 8] as const),
  ...[0x07, 0x207].map((type) => [type, 2] as const),
  [Record.Sheet, 7],
  [Record.Format, 3],
]);
const CALCULATE_ON_LOAD = 2;
const HIDDEN = 1;
const NO_TOKENS = 0xffff;
const MACRO_MODULE = 6;

/** The tokens of SUM or SUBTOTAL(n) over one area, after their length. They tell a total row, and SheetJS knows them. */
function isPlainSum(tokens: Uint8Array): boolean {
  const hex = Array.from(tokens.subarray(0, 20), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return /^(0d00[24]5.{16}(1910....|[24]2010400)|10001e....[24]5.{16}[24]2025801)$/.test(hex);
}

interface Flags {
  awaitsCalculation: boolean;
  /** LibreOffice marks every formula for calculation on opening, so only a sheet's own mark casts doubt on results. */
  isStale: boolean;
  hidesColumns: boolean;
}

/**
 * Checks that the records are whole, and blanks out all that bears on no value (names, drawings, formulas' tokens):
 * SheetJS gives up on a workbook at any of these that it does not know.
 */
function prepare(stream: Uint8Array, fileName: string): Flags {
  const view = viewOf(stream);
  const word = (at: number): number => view.getUint16(at, true);
  if (stream.length < 4 || !BEGINS.has(word(0))) throw new Damage("its workbook has no beginning");
  const isBiff5OrLater = word(0) === Record.Begin;
  const ownFormats = new Set<number>();
  const flags = { awaitsCalculation: false, isStale: false, hidesColumns: false };
  let depth = 0;
  let lastSheetStart = 0;
  let at = 0;
  while (at + 4 <= stream.length && (depth > 0 || BEGINS.has(word(at)))) {
    const [type, length, body] = [word(at), word(at + 2), at + 4];
    if (body + length > stream.length) throw new Damage(CUT_SHORT);
    if (type === Record.Password) throw passwordProtected(fileName);
    if (BEGINS.has(type)) depth++;
    else if (type === Record.End) depth--;
    else if (type === Record.Uncalculated) flags.awaitsCalculation = flags.isStale = true;
    else if (type === Record.Columns) flags.hidesColumns ||= length > 8 && (stream[body + 8] & HIDDEN) !== 0;
    else if (isBiff5OrLater) {
      if (length < (SHORTEST.get(type) ?? 0)) throw new Damage("one of its records is too short");
      if (!NEEDED.has(type) || (type === Record.Sheet && stream[body + 5] === MACRO_MODULE)) {
        view.setUint16(at, Record.Skipped, true);
      } else if (type === Record.Sheet) {
        lastSheetStart = Math.max(lastSheetStart, view.getUint32(body, true));
      } else if (type === Record.Format) ownFormats.add(word(body));
      else if (type === Record.Style && length >= 4 && !ownFormats.has(word(body + 2))) {
        view.setUint16(body + 2, westernFormatId(word(body + 2)), true);
      } else if (FORMULAS.includes(type)) {
        flags.awaitsCalculation ||= (word(body + 14) & CALCULATE_ON_LOAD) !== 0;
        if (!isPlainSum(stream.subarray(body + 20, body + length))) view.setUint16(body + 20, NO_TOKENS, true);
      }
    }
    at = body + length;
  }
  if (depth > 0 || lastSheetStart >= at) throw new Damage(CUT_SHORT);
  return flags;
}

/** Takes the stream of records, without its container. */
export function openXls(records: Uint8Array, fileName: string): Promise<Workbook> {
  const stream = new Uint8Array(records);
  return readWithSheetJs(stream, fileName, { cellFormula: true, ...prepare(stream, fileName) });
}
