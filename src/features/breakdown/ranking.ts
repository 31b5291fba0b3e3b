import { toNumber } from "./amounts.ts";
import type { Mover } from "./parts.ts";

/** Standard deviations beyond which a column's departures are taken for a cause. */
const SIGNIFICANT = 3;
/** A breakdown reads best at about this many parts. */
const EASY_PARTS = 6;
/** Rows dealt out at random depart several times as far as rows that recur, so a plain cause among these counts more. */
const PLAIN_CAUSE_WEIGHT = 5;

/** Columns are ordered by the first number, then by the second. Undefined for one that tells nothing. */
export type Score = [tier: number, strength: number] | undefined;

function sum<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

function coverage(movers: readonly Mover[], segments: readonly Mover[]): number {
  return sum(segments, ({ size }) => size) / (sum(movers, ({ size }) => size) || 1);
}

/** For one figure: a few parts that take in all of its rows. */
export function breakdownScore(movers: readonly Mover[]): Score {
  const segments = movers.filter(({ lacking }) => lacking === undefined);
  if (segments.length < 2) return undefined;
  return [-1, 4 * coverage(movers, segments) - Math.abs(Math.log(segments.length / EASY_PARTS))];
}

/**
 * How far the segments' changes depart from the overall change. Against the noise to be expected from that many
 * segments, this is a chi-square, less its degrees of freedom and over its standard deviation. Few large rows, such as
 * a ledger's balances, look like noise to it, so columns that show nothing there go by the size of their departures.
 */
export function differenceScore(movers: readonly Mover[], isRatio: boolean): Score {
  const segments = movers.filter(({ lacking }) => lacking === undefined);
  // With no segment on both sides, it is a row's id, or what tells the two figures apart.
  if (segments.length < 2 || !segments.some(({ values }) => values.every((value) => value !== undefined)))
    return undefined;
  const [change, size] = [sum(segments, ({ amount }) => toNumber(amount)), sum(segments, (segment) => segment.size)];
  const departure = (segment: Mover): number =>
    toNumber(segment.amount) - (size === 0 ? 0 : (change * segment.size) / size);
  const freedom = segments.length - 1;
  const chiSquare = sum(segments, (segment) => (segment.squares === 0 ? 0 : departure(segment) ** 2 / segment.squares));
  const deviations = (chiSquare - freedom) / Math.sqrt(2 * freedom);
  if (!isRatio && deviations > SIGNIFICANT) return [1, deviations];
  // Rows that merely differ, as invoices do, depart without explaining.
  const lasting = segments.filter(({ values }) => values.every((value) => value !== undefined));
  const strength = Math.sqrt(sum(segments, (segment) => departure(segment) ** 2) * coverage(segments, lasting));
  // The segments are steadier than chance would make them, cancel out little, and one stands out.
  const isPlainCause =
    !isRatio &&
    chiSquare < freedom / 2 &&
    sum(segments, ({ amount }) => Math.abs(toNumber(amount))) < 1.5 * Math.abs(change) &&
    segments.some((segment) => departure(segment) / change > 1 / 3);
  return [0, isPlainCause ? PLAIN_CAUSE_WEIGHT * strength : strength];
}

/** Once a filter has moved, a column whose values only come and go repeats the filter, the more so the fewer they are. */
export function refilteredScore(score: Score, movers: readonly Mover[]): Score {
  const moving = movers.filter(({ lacking, amount }) => lacking === undefined && amount.units !== 0n);
  const isLasting = ({ values }: Mover): boolean => values.every((value) => value !== undefined);
  if (!score || moving.some(isLasting)) return score;
  return [moving.length > 2 ? -2 : -3, score[1]];
}

export function ranked<T>(items: readonly T[], scores: readonly Score[]): T[] {
  return items
    .flatMap((item, i) => (scores[i] ? [{ item, score: scores[i] }] : []))
    .sort(({ score: a }, { score: b }) => b[0] - a[0] || b[1] - a[1])
    .map(({ item }) => item);
}
