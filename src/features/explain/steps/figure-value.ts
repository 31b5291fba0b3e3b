import { digitsText, minus, readDigits, type Digits } from "../../../model/digits.ts";
import { isNumericType, type Value } from "../../../model/table.ts";

/** What a table gives for a figure. */
export interface FigureValue {
  type: string;
  /** How many rows match. Counting may stop at two. */
  rows: number;
  value: Value;
}

/** No row counts as 0, and so does NULL. Undefined for what is no finite number. */
export function amountOf({ type, value }: FigureValue): Digits | undefined {
  if (!isNumericType(type)) return undefined;
  return value === null ? { units: 0n, scale: 0 } : readDigits(value);
}

/** Adding the same floating-point values in another order moves about this share of the sum. */
const NOISE = 1e-13;

/** Takes a floating-point amount for one of `known` where only rounding tells them apart. */
export function withoutNoise(amount: Digits, type: string, known: readonly Digits[]): Digits {
  if (type !== "DOUBLE") return amount;
  const size = (digits: Digits): number => Math.abs(Number(digitsText(digits)));
  return known.find((other) => size(minus(amount, other)) <= NOISE * size(other)) ?? amount;
}
