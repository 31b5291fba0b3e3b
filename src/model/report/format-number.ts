import type { NumberFormat } from "../annotations.ts";
import { magnitudeText, readDigits, rounded, shifted, trimmed, type Digits } from "../digits.ts";
import type { Variable } from "../kinds.ts";
import { looksLikeYear, namesLabels } from "../labels.ts";
import { isFloatType, isNumericType, type Column, type Value } from "../table.ts";

const NULL_TEXT = "—";
const EMPTY_TEXT = "(empty)";

const PLAIN: NumberFormat = { style: "plain" };
const GROUPED: NumberFormat = { style: "number" };

const NOT_FINITE = new Map([
  ["inf", "infinity"],
  ["-inf", "-infinity"],
  ["nan", "not a number"],
  ["-nan", "not a number"],
]);
const SYMBOLS: Record<string, string | undefined> = { EUR: "€", GBP: "£", USD: "$", JPY: "¥", INR: "₹", KRW: "₩" };
const WITHOUT_DECIMALS = /^(BIF|CLP|DJF|GNF|ISK|JPY|KMF|KRW|PYG|RWF|UGX|VND|VUV|XAF|XOF|XPF)$/;
const WITH_THREE_DECIMALS = /^(BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;

/** A DOUBLE's later digits come from binary arithmetic, and not from the data. */
const DOUBLE_DIGITS = 15;
/** Written out in full, these would be mostly zeros. */
const EXTREME_EXPONENT = /e(-[1-9]\d+|\+?[2-9]\d|\+?\d{3,})$/;
const MOST_PADDED_DECIMALS = 4;

/**
 * A value as a report shows it, the same in every locale. `type` is DuckDB's. Nothing is rounded unless the format
 * has decimals or is a currency. A format leaves all but numbers alone.
 */
export function formatValue(value: Value, type: string, format?: NumberFormat): string {
  if (value === null) return NULL_TEXT;
  if (value.trim() === "") return EMPTY_TEXT;
  if (!isNumericType(type)) return value;
  const exact = readDigits(value);
  if (!exact) return NOT_FINITE.get(value) ?? value;

  const { style, currency = "", parentheses } = format ?? (isYear(value, type) ? PLAIN : GROUPED);
  const decimals = format && decimalsOf(format);
  const isPercent = style === "percent";
  if (decimals === undefined && !isPercent && EXTREME_EXPONENT.test(value)) return value;

  let number = withoutNoise(shifted(exact, isPercent ? 2 : 0), type, decimals);
  if (decimals !== undefined) number = rounded(number, decimals);
  const digits = style === "plain" ? magnitudeText(number) : grouped(magnitudeText(number));
  const symbol = style === "currency" && currency ? (SYMBOLS[currency] ?? `${currency}\u00a0`) : "";
  const text = symbol + digits + (isPercent ? "%" : "");
  if (number.units >= 0n) return text;
  return parentheses ? `(${text})` : `-${text}`;
}

/** The format of a column that has been given none: one for all of `values`, so that they line up. */
export function defaultFormat({ name, type }: Column, values: readonly Value[]): NumberFormat | undefined {
  if (!isNumericType(type)) return undefined;
  const filled = values.filter((value) => value !== null);
  if (isWholeType(type)) return namesLabels(name) || filled.every(looksLikeYear) ? PLAIN : GROUPED;
  if (!isFloatType(type)) return GROUPED;
  const scales = filled.map((value) => withoutNoise(readDigits(value) ?? { units: 0n, scale: 0 }, type).scale);
  const decimals = scales.reduce((most, scale) => Math.max(most, scale), 0);
  if (decimals === 0) return namesLabels(name) ? PLAIN : GROUPED;
  return decimals <= MOST_PADDED_DECIMALS ? { style: "number", decimals } : GROUPED;
}

export function formatParameter({ name, value: { type, text } }: Variable, format?: NumberFormat): string {
  if (type !== "number") return formatValue(text, "VARCHAR");
  // Either type is exact, and so shows every digit that was typed.
  const column = { name, type: /^-?\d+$/.test(text) ? "HUGEINT" : "DECIMAL(38,9)" };
  return formatValue(text, column.type, format ?? defaultFormat(column, [text]));
}

/** The decimals that a format rounds to, if it rounds. */
export function decimalsOf({ style, currency = "", decimals }: NumberFormat): number | undefined {
  return decimals ?? (style === "currency" ? decimalsOfCurrency(currency) : undefined);
}

/** A count of rows and the like, for a message. */
export function formatCount(count: number): string {
  return grouped(String(count));
}

function isWholeType(type: string): boolean {
  return isNumericType(type) && /INT|,0\)$/.test(type);
}

function isYear(value: string, type: string): boolean {
  return isWholeType(type) && looksLikeYear(value);
}

function decimalsOfCurrency(code: string): number {
  if (WITHOUT_DECIMALS.test(code)) return 0;
  return WITH_THREE_DECIMALS.test(code) ? 3 : 2;
}

/** Whole digits, and the decimals that were asked for, always stay. */
function withoutNoise(number: Digits, type: string, askedDecimals = 0): Digits {
  if (!isFloatType(type)) return number;
  const excess = String(number.units).replace("-", "").length - DOUBLE_DIGITS;
  return trimmed(excess > 0 ? rounded(number, Math.max(askedDecimals, number.scale - excess)) : number);
}

function grouped(magnitude: string): string {
  return magnitude.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}
