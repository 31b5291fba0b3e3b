import { groupedThousands } from "../../model/digits.ts";
import { looksLikeYear, namesLabels } from "../../model/labels.ts";
import { isFloatType, isNumericType, type Column, type Value } from "../../model/table.ts";

/** Points line up for this many decimals. More would push short values far from the edge. */
export const ALIGNED_DECIMALS = 4;

/** Commas go into the digits as text, so that no figure passes through floating point. */
export function groupDigits(value: string): string {
  return value.replace(/^-?\d{4,}(?=\.\d*$|$)/, groupedThousands);
}

/** How the numbers of a column are set. */
export interface NumberStyle {
  isGrouped: boolean;
  /** The most decimals seen in a floating-point column, whose values differ in that. */
  decimals: number;
}

function decimalsOf(value: Value): number {
  return Math.min(/\.(\d+)$/.exec(value ?? "")?.[1].length ?? 0, ALIGNED_DECIMALS);
}

/**
 * Whole numbers stay ungrouped where the column's name ends in a word such as id, no, code or year, and for as long
 * as every value seen lies from 1900 to 2099. `before` is the style from the rows seen earlier.
 */
export function numberStyle({ name, type }: Column, values: readonly Value[], before?: NumberStyle): NumberStyle {
  if (!isNumericType(type)) return { isGrouped: false, decimals: 0 };
  if (isFloatType(type)) {
    return { isGrouped: true, decimals: Math.max(before?.decimals ?? 0, ...values.map(decimalsOf)) };
  }
  const hasDecimals = /,[1-9]\d*\)$/.test(type);
  const isQuantity = (): boolean =>
    !namesLabels(name) && values.some((value) => value !== null && !looksLikeYear(value));
  return { isGrouped: hasDecimals || before?.isGrouped || isQuantity(), decimals: 0 };
}

/** The digits' worth of room to leave after a value, so that its point lines up with the others. */
export function missingDecimals(text: string, { decimals }: NumberStyle, mark: string): number {
  const fraction = text.split(mark)[1] ?? "";
  return /^\d+$/.test(fraction) ? Math.max(0, decimals - fraction.length) : 0;
}
