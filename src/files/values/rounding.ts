import { rounded } from "../../model/digits.ts";
import type { ExactNumber } from "./number.ts";

/** Halves go away from zero, as in a spreadsheet. */
export function roundedTo(number: ExactNumber, scale: number): ExactNumber {
  if (number.scale <= scale) return number;
  const { units } = rounded({ units: BigInt(number.units), scale: number.scale }, scale);
  const digits = String(units).replace(/^-?0?/, "").length;
  return { ...number, units, scale, wholeDigits: Math.max(0, digits - scale) };
}
