import { rounded } from "../../model/digits.ts";
import { decode, kindOf, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";
import { isCurrencyWord } from "./currencies.ts";

export type DecimalMark = "." | ",";
export const DECIMAL_MARKS: readonly DecimalMark[] = [".", ","];

/** Exactly `units / 10 ** scale`. */
export interface ExactNumber {
  /** A plain number up to 15 digits, which it holds exactly. */
  units: number | bigint;
  scale: number;
  wholeDigits: number;
  currency: string;
  /** Where it is marked Dr or Cr. A credit is negative here, as in a ledger. */
  side: "" | "Dr" | "Cr";
  scientific: boolean;
  /** Whether the other decimal mark would read it differently, or not at all. */
  dependsOnSpelling: boolean;
}

// Each read overwrites this one record: millions of cells pass through here.
const result: ExactNumber = {
  units: 0,
  scale: 0,
  wholeDigits: 0,
  currency: "",
  side: "",
  scientific: false,
  dependsOnSpelling: false,
};

const SIGN = "[A-Z]{0,2}\\$|\\p{Sc}";
const WORD = "\\p{L}{1,4}\\.?";
const SIDE = "[DdCc][Rr]\\.?";
const SPELLED = new RegExp(
  `^(?:(?<sideBefore>${SIDE})\\s+)?(?<open>\\(\\s*)?(?:(?<sign>[-+−–])\\s*)?(?:(?:(?<signBefore>${SIGN})|(?<wordBefore>${WORD})(?=\\s))\\s*)?` +
    `(?<innerOpen>\\(\\s*)?(?<innerSign>[-+−–])?` +
    `(?<body>[.,]?\\d(?:[\\d.,'’ \\u00a0\\u202f\\u2009]*\\d)?)(?:[eE](?<exponent>[-+]?\\d{1,3}))?(?:\\s?(?<lastSign>[-+−]))?` +
    `\\s?(?:(?<percent>%)|(?<signAfter>${SIGN})|(?!${SIDE}$)(?<wordAfter>${WORD}))?\\s*(?<close>\\))?(?<sideAfter>${SIDE})?$`,
  "u",
);
/** Groups of three, or the Indian two and three, with one separator throughout. */
const GROUPED = /^[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*$|^[1-9]\d?(,\d\d)+,\d{3}$/;
const NETWORK_ADDRESS = /^(?:[12]\d\d|\d\d?)(?:\.[012]\d\d){3}$/;
const LONGEST_NUMBER = 80;

/** Japanese and Chinese keyboards give full-width digits and signs. */
function narrowed(text: string): string {
  return text.replace(/[\uff01-\uff5e]/g, (letter) => letter.normalize("NFKC"));
}

/** Null for anything else, and for codes that only look like numbers: 007, +447700900123, 12E3. */
export function readNumberText(text: string, mark: DecimalMark): ExactNumber | null {
  const parts = text.length > LONGEST_NUMBER ? undefined : SPELLED.exec(narrowed(text).trim())?.groups;
  if (!parts) return null;
  const { open, innerOpen, close, sign, innerSign, lastSign, sideBefore, sideAfter, body, exponent, percent } = parts;
  const [before, after] = [parts.signBefore ?? parts.wordBefore, parts.signAfter ?? parts.wordAfter];
  const word = parts.wordBefore ?? parts.wordAfter;
  const signs = [open, innerOpen, sign, innerSign, lastSign, sideBefore, sideAfter].filter(Boolean);
  if (signs.length > 1 || Boolean(open ?? innerOpen) !== Boolean(close) || (before && (after ?? percent))) return null;

  const [grouped, fraction = "", ...excess] = body.split(mark);
  if (excess.length > 0 || /\D/.test(fraction) || NETWORK_ADDRESS.test(body)) return null;
  const whole = grouped.replace(/\D/g, "");
  if ((whole !== grouped && !GROUPED.test(grouped)) || /^0\d/.test(whole)) return null;
  if (signs[0] === "+" && !fraction && whole.length >= 8) return null;
  if (exponent && !fraction && /^\d/.test(exponent)) return null;
  // 65+ is an age, and CR 1042 a reference.
  if (!fraction && (lastSign === "+" || sideBefore)) return null;
  if (word && !isCurrencyWord(word)) return null;

  const shift = fraction.length - Number(exponent ?? 0) + (percent ? 2 : 0);
  const digits = (whole + fraction + "0".repeat(Math.max(0, -shift))).replace(/^0+(?=\d)/, "");
  const size = digits.length <= 15 ? Number(digits) : BigInt(digits);
  const side = sideBefore ?? sideAfter;
  result.side = side ? (/^d/i.test(side) ? "Dr" : "Cr") : "";
  result.units = signs.length > 0 && signs[0] !== "+" && result.side !== "Dr" && size ? -size : size;
  result.scale = Math.max(0, shift);
  result.wholeDigits = Math.max(0, digits.length - result.scale);
  result.currency = before ?? after ?? "";
  result.scientific = exponent !== undefined;
  result.dependsOnSpelling = /[.,]/.test(body);
  return result;
}

export const NOT_PLAIN = -1;

/** For the common case, 1234.50 in at most 15 bytes: where its decimal mark is, or `end` if it has none. */
export function plainPoint(bytes: Uint8Array, first: number, end: number, mark: number): number {
  if (end <= first || end - first > 15) return NOT_PLAIN;
  let point = end;
  for (let at = first; at < end; at++) {
    const byte = bytes[at];
    if (byte >= 48 && byte <= 57) continue;
    if (byte !== mark || point !== end || at + 1 === end) return NOT_PLAIN;
    point = at;
  }
  return point - first > 1 && bytes[first] === 48 ? NOT_PLAIN : point;
}

export function plainUnits(bytes: Uint8Array, first: number, point: number, end: number): number {
  let units = 0;
  for (let at = first; at < end; at++) if (at !== point) units = units * 10 + (bytes[at] - 48);
  return units;
}

function readPlain(bytes: Uint8Array, start: number, end: number, mark: number): ExactNumber | null {
  const first = bytes[start] === 45 ? start + 1 : start;
  const point = plainPoint(bytes, first, end, mark);
  if (point === NOT_PLAIN) return null;
  const units = plainUnits(bytes, first, point, end);
  result.units = first > start ? 0 - units : units;
  result.scale = point === end ? 0 : end - point - 1;
  result.wholeDigits = bytes[first] === 48 ? 0 : point - first;
  result.currency = "";
  result.side = "";
  result.scientific = false;
  result.dependsOnSpelling = point !== end;
  return result;
}

/** The result holds only until the next read. */
export function readNumber(grid: Grid, cell: number, mark: DecimalMark): ExactNumber | null {
  const kind = kindOf(grid, cell);
  const stored = kind === CellKind.Number;
  const start = grid.offsets[cell];
  const end = grid.offsets[cell + 1];
  if ((!stored && kind !== CellKind.Text) || end - start > LONGEST_NUMBER) return null;
  const number =
    readPlain(grid.bytes, start, end, stored || mark === "." ? 46 : 44) ??
    readNumberText(decode(grid.bytes, start, end), stored ? "." : mark);
  if (number && stored) number.dependsOnSpelling = false;
  return number;
}

export function toDouble({ units, scale }: ExactNumber): number {
  // Both sides of this division are exact, so it rounds once, as parsing would.
  return typeof units === "number" && scale <= 15 ? units / 10 ** scale : Number(`${units}e-${scale}`);
}

/** Whether a DOUBLE gives back every digit that was written. */
export function survivesAsDouble(number: ExactNumber): boolean {
  if (typeof number.units === "number" && number.scale < 300) return true;
  const digits = String(number.units).replace(/^-|0+$/g, "");
  const double = Math.abs(toDouble(number));
  const digitsOf = (text: string): string => text.replace(/\.|e.*/g, "");
  return [double.toExponential(), double.toExponential(Math.max(0, digits.length - 1))].map(digitsOf).includes(digits);
}

/** The number in units of `10 ** -scale`, or null where that would cut a digit. */
export function unitsAt(number: ExactNumber, scale: number): number | bigint | null {
  const { units } = number;
  const shift = scale - number.scale;
  if (shift === 0) return units;
  if (shift > 0 && typeof units === "number" && number.wholeDigits + scale <= 15) return units * 10 ** shift;
  const factor = 10n ** BigInt(Math.abs(shift));
  if (shift > 0) return BigInt(units) * factor;
  return BigInt(units) % factor === 0n ? BigInt(units) / factor : null;
}

export function fitsBigint(units: number | bigint): boolean {
  return typeof units === "number" || BigInt.asIntN(64, units) === units;
}

/** Halves go away from zero, as in a spreadsheet. */
export function roundedTo(number: ExactNumber, scale: number): ExactNumber {
  if (number.scale <= scale) return number;
  const { units } = rounded({ units: BigInt(number.units), scale: number.scale }, scale);
  const digits = String(units).replace(/^-?0?/, "").length;
  return { ...number, units, scale, wholeDigits: Math.max(0, digits - scale) };
}
