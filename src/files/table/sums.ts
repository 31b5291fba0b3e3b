import { cellAt, isFilled, type Grid } from "../grid/grid.ts";
import { readNumber, toDouble, type DecimalMark } from "../values/number.ts";

const MOST_DECIMALS = 6;
const VALUES_SAMPLED = 200;
const POWERS = Array.from({ length: MOST_DECIMALS + 1 }, (_, power) => 10 ** power);
const FLOAT_ERROR = 1e-14;
const NO_FIGURE = -1;

/** The figures of one column, by index into a list of rows. They count in its last decimal, so money adds up exactly. */
export interface AmountColumn {
  column: number;
  values: Float64Array;
  /** The decimals that each figure is written with. */
  decimals: Int8Array;
  scale: number;
  /** The largest power of ten that divides every value. */
  grain: number;
  /** Where a few prices recur, figures fit by chance however long they are: the most digits that a fit can show. */
  mostDigits: number;
  hasNegative: boolean;
  isRate: boolean;
}

/** The rows from index `from` up to `to`. */
export interface Run {
  from: number;
  to: number;
}

/** A row's figure beside the sum of a run. */
export interface Comparison {
  amounts: AmountColumn;
  stated: number;
  sum: number;
  /** How many figures other than zero went into the sum, and the largest of them without its sign. */
  count: number;
  largest: number;
  /** "aside" is what a rate, a median, a balance a count or a serial number would be. */
  fit: "exact" | "rounded" | "aside" | "off";
}

export function readAmounts(
  grid: Grid,
  rows: Uint32Array,
  column: number,
  mark: DecimalMark,
  isRate: boolean,
): AmountColumn {
  const values = new Float64Array(rows.length);
  const decimals = new Int8Array(rows.length).fill(NO_FIGURE);
  let scale = 0;
  for (let index = 0; index < rows.length; index++) {
    const cell = cellAt(grid, rows[index], column);
    const number = isFilled(grid, cell) && readNumber(grid, cell, mark);
    if (!number || !Number.isFinite(toDouble(number))) continue;
    values[index] = toDouble(number);
    decimals[index] = Math.min(number.scale, MOST_DECIMALS);
    scale = Math.max(scale, decimals[index]);
  }
  let [grain, hasNegative] = [1e9, false];
  for (let index = 0, factor = 10 ** scale; index < rows.length; index++) {
    values[index] = Math.round(values[index] * factor);
    while (grain > 1 && values[index] % grain !== 0) grain /= 10;
    hasNegative ||= values[index] < 0;
  }
  const sample = values.subarray(0, VALUES_SAMPLED).filter((value) => value !== 0);
  const distinct = new Set(sample).size;
  const mostDigits = distinct < 0.7 * sample.length ? Math.log10(distinct) : Infinity;
  return { column, values, decimals, scale, grain, mostDigits, hasNegative, isRate };
}

export function hasFigure({ decimals }: AmountColumn, index: number): boolean {
  return decimals[index] !== NO_FIGURE;
}

/** How many steps a sum may be off where it and `count` figures were each rounded. Their errors mostly cancel. */
function roundingSteps(count: number): number {
  return Math.min((count + 1) / 2, 1 + Math.sqrt(count));
}

/** How far rounding may take a total from `count` figures. One with fewer decimals may add up rounded `subtotals`. */
export function slackOf(
  { values, decimals, scale, grain }: AmountColumn,
  index: number,
  count: number,
  subtotals: number,
): number {
  const step = POWERS[scale - decimals[index]];
  const coarse = step > grain ? step * roundingSteps(Math.max(1, subtotals)) : 0;
  // Statistics are rounded to tens or hundreds, but between small round amounts such a step is a missing row.
  const fine = Math.min(grain, Math.max(1, Math.abs(values[index]) / 1000));
  return Math.max(fine * roundingSteps(count), coarse) + Math.abs(values[index]) * FLOAT_ERROR;
}

/** `isOut` marks the rows that take no part in sums. */
export function compare(amounts: AmountColumn, index: number, { from, to }: Run, isOut: Uint8Array): Comparison {
  const { values, decimals, scale } = amounts;
  const stated = values[index];
  let [sum, count, rows, subtotals, least, most] = [0, 0, 0, 0, Infinity, -Infinity];
  for (let at = from; at < to; at++) {
    subtotals += isOut[at];
    if (isOut[at] || decimals[at] === NO_FIGURE) continue;
    sum += values[at];
    rows++;
    if (values[at] !== 0) count++;
    least = Math.min(least, values[at]);
    most = Math.max(most, values[at]);
  }
  const gap = Math.abs(sum - stated) - Math.abs(stated) * FLOAT_ERROR;
  const isCount = stated === rows * POWERS[scale] || (scale === 0 && stated === most + 1);
  let fit: Comparison["fit"] = "off";
  // To the cent, or to the figure's own decimals where it has more, as far as the fourth.
  if (2 * gap <= 10 ** (scale - Math.min(4, Math.max(2, decimals[index])))) fit = "exact";
  else if (count > 0 && gap <= slackOf(amounts, index, count, subtotals)) fit = "rounded";
  else if (amounts.isRate || rows === 0 || isCount || (stated >= least && stated <= most)) fit = "aside";
  return { amounts, stated, sum, count, largest: rows > 0 ? Math.max(most, -least) : 0, fit };
}

export function addsUp({ fit, count }: Comparison): boolean {
  return count > 0 && (fit === "exact" || fit === "rounded");
}

/** How unlikely it is that a figure fits by chance, as a power of ten: 100 + 200 = 300 is far likelier than cents. */
export function digitsOf(comparison: Comparison): number {
  const { amounts, stated, count, largest } = comparison;
  // Rows often repeat an amount.
  if (count < 2) return 0;
  // Few rows are as large as several others together.
  const standsOut = Math.abs(stated) > largest ? Math.min(2, (count - 2) / 2) : 0;
  return Math.max(0, Math.min(closenessOf(comparison), amounts.mostDigits) + standsOut);
}

/** The number of digits in which a figure and its sum agree. */
export function closenessOf({ amounts, stated, sum, largest }: Comparison): number {
  let roundness = amounts.grain;
  while (stated !== 0 && stated % (10 * roundness) === 0) roundness *= 10;
  // Round figures are commoner than others, and so are sums that come near them.
  const width = Math.sqrt(amounts.grain * roundness) + 6 * Math.abs(sum - stated);
  return Math.log10(Math.max(Math.abs(stated), largest) / width);
}

export function spellAmount({ scale }: AmountColumn, value: number, leastDecimals: number): string {
  const digits = String(BigInt(Math.abs(value))).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, "").padEnd(leastDecimals, "0");
  return `${value < 0 ? "-" : ""}${digits.slice(0, point)}${fraction && "."}${fraction}`;
}
