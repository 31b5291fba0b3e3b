import type { NumberFormat, Separators, ValueFormat } from "../annotations.ts";
import { formatDate } from "../date-pattern.ts";
import {
  groupedThousands,
  magnitudeText,
  readDigits,
  rounded,
  shifted,
  trimmed,
  ZERO,
  type Digits,
} from "../digits.ts";
import type { Variable } from "../kinds.ts";
import { looksLikeYear, namesLabels } from "../labels.ts";
import { isFloatType, isNumericType, isTimeType, type Column, type Value } from "../table.ts";

export { formatCount } from "../wording.ts";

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
export const SCALES = {
  thousands: { places: 3, decimals: 0, suffix: "k" },
  millions: { places: 6, decimals: 1, suffix: "m" },
};
const WITHOUT_DECIMALS = /^(BIF|CLP|DJF|GNF|ISK|JPY|KMF|KRW|PYG|RWF|UGX|VND|VUV|XAF|XOF|XPF)$/;
const WITH_THREE_DECIMALS = /^(BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;

/** A DOUBLE's later digits come from binary arithmetic, and not from the data. */
const DOUBLE_DIGITS = 15;
/** Written out in full, these would be mostly zeros. */
const EXTREME_EXPONENT = /e(-[1-9]\d+|\+?[2-9]\d|\+?\d{3,})$/;
/** What is left beyond these, where two floats cancel out, comes from binary arithmetic too. */
const NOISE_DECIMALS = 6;
const MOST_PADDED_DECIMALS = 4;

/**
 * A value as it is shown, the same in every locale. `type` is DuckDB's. Nothing is rounded unless `decimalsOf` the
 * format says so. A format leaves alone what it does not suit.
 */
export function formatValue(value: Value, type: string, given?: ValueFormat): string {
  if (value === null) return NULL_TEXT;
  if (value.trim() === "") return EMPTY_TEXT;
  if (given?.style === "date" && isTimeType(type)) return formatDate(value, given.pattern);
  if (!isNumericType(type)) return value;
  const exact = readDigits(value);
  if (!exact) return NOT_FINITE.get(value) ?? value;

  const format = asNumberFormat(given) ?? (isYear(value, type) ? PLAIN : GROUPED);
  const { style, scale, parentheses, separators } = format;
  const isUnrounded = decimalsOf(format, type) === undefined;
  if (isUnrounded && style !== "percent" && EXTREME_EXPONENT.test(value)) return withSeparators(value, separators);

  const number = shownDigits(exact, type, format);
  const digits = withSeparators(
    style === "plain" ? magnitudeText(number) : groupedThousands(magnitudeText(number)),
    separators,
  );
  const text = symbolOf(format) + digits + (style === "percent" ? "%" : scale ? SCALES[scale].suffix : "");
  if (number.units >= 0n) return text;
  return parentheses ? `(${text})` : `-${text}`;
}

function shownDigits(exact: Digits, type: string, format: NumberFormat): Digits {
  const decimals = decimalsOf(format, type);
  const number = withoutNoise(shifted(exact, shiftOf(format)), type, decimals);
  return decimals === undefined ? number : rounded(number, decimals);
}

/** Whether the format shows as zero what is not, as it may a difference. The noise of a float counts as zero. */
export function hidesValue(value: Value, type: string, given?: ValueFormat): boolean {
  const [format, exact] = [asNumberFormat(given), readDigits(value ?? "")];
  if (!format || !exact || shownDigits(exact, type, format).units !== 0n) return false;
  return (isFloatType(type) ? rounded(exact, NOISE_DECIMALS) : exact).units !== 0n;
}

/** Whether the values, as the format rounds them, come to their sum as it rounds that. */
export function addsUpAsShown(values: readonly Value[], sum: Value, type: string, given?: ValueFormat): boolean {
  const format = asNumberFormat(given);
  if (!format || decimalsOf(format, type) === undefined) return true;
  const shown = (value: Value): bigint => shownDigits(readDigits(value ?? "") ?? ZERO, type, format).units;
  return values.reduce((total, value) => total + shown(value), 0n) === shown(sum);
}

export type Tone = "favourable" | "adverse";

/** None where the format does not say which way is better, or the value shows as zero. */
export function toneOf(value: Value, type: string, given?: ValueFormat): Tone | undefined {
  const [format, exact] = [asNumberFormat(given), readDigits(value ?? "")];
  if (!format?.better || !exact) return undefined;
  const { units } = shownDigits(exact, type, format);
  if (units === 0n) return undefined;
  return units > 0n === (format.better === "higher") ? "favourable" : "adverse";
}

export function suits({ style }: ValueFormat, type: string): boolean {
  return style === "date" ? isTimeType(type) : isNumericType(type);
}

export function asNumberFormat(format: ValueFormat | undefined): NumberFormat | undefined {
  return format?.style === "date" ? undefined : format;
}

/** What stands before the digits. */
export function symbolOf({ style, currency }: NumberFormat): string {
  return style === "currency" && currency ? (SYMBOLS[currency] ?? `${currency}\u00a0`) : "";
}

/** The places by which the point moves to the right. */
export function shiftOf({ style, scale }: NumberFormat): number {
  return style === "percent" ? 2 : scale ? -SCALES[scale].places : 0;
}

/** `digits` has commas between thousands, and a decimal point. */
export function withSeparators(digits: string, separators: Separators | undefined): string {
  return separators === "1.234,50" ? digits.replace(/[,.]/g, (mark) => (mark === "," ? "." : ",")) : digits;
}

/** What `formatValue` takes for these values of a column: the format given or else the default, with the separators. */
export function formatFor(
  { separators }: { separators?: Separators },
  column: Column,
  values: readonly Value[],
  given?: ValueFormat,
): ValueFormat | undefined {
  const format = given ?? defaultFormat(column, values);
  return separators && format && format.style !== "date" ? { ...format, separators } : format;
}

/** The format of a column that has been given none: one for all of `values`, so that they line up. */
export function defaultFormat({ name, type }: Column, values: readonly Value[]): NumberFormat | undefined {
  if (!isNumericType(type)) return undefined;
  const filled = values.filter((value) => value !== null);
  if (isWholeType(type)) return namesLabels(name) || filled.every(looksLikeYear) ? PLAIN : GROUPED;
  if (!isFloatType(type)) return GROUPED;
  const scales = filled.map((value) => withoutNoise(readDigits(value) ?? ZERO, type).scale);
  const decimals = scales.reduce((most, scale) => Math.max(most, scale), 0);
  if (decimals === 0) return namesLabels(name) ? PLAIN : GROUPED;
  return decimals <= MOST_PADDED_DECIMALS ? { style: "number", decimals } : GROUPED;
}

/** A parameter as a column of one value. Either type of number is exact, and so shows every digit that was typed. */
export function parameterColumn({ name, value: { type, text } }: Variable): Column {
  if (type === "number") return { name, type: /^-?\d+$/.test(text) ? "HUGEINT" : "DECIMAL(38,9)" };
  return { name, type: type === "date" ? "DATE" : "VARCHAR" };
}

/** The decimals that a format rounds values of this type to, if it rounds. */
export function decimalsOf({ style, currency = "", scale, decimals }: NumberFormat, type = ""): number | undefined {
  if (decimals !== undefined) return decimals;
  if (style === "percent") return isFloatType(type) ? 1 : undefined;
  if (scale) return SCALES[scale].decimals;
  return style === "currency" ? decimalsOfCurrency(currency) : undefined;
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
