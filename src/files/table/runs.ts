import type { BodyRows } from "./row-kinds.ts";
import { addsUp, closenessOf, compare, digitsOf, slackOf, type AmountColumn, type Run } from "./sums.ts";

/** From a total towards its rows: -1 where they stand above it. */
export type RunDirection = -1 | 1;
export const DIRECTIONS: readonly RunDirection[] = [-1, 1];

/** A row that adds up the run beside it. */
export interface RunMatch extends Run {
  index: number;
  /** The column that shows it best. */
  lead: AmountColumn;
  /** How unlikely it is to be chance, as a power of ten. */
  digits: number;
  closeness: number;
  /** Whether each of its other figures adds up too, or could be a rate. */
  isClean: boolean;
  isExact: boolean;
  /** Whether the run ends where a group would: at another total, a heading, or the table's edge. */
  isWhole: boolean;
}

const MOST_LEADS = 4;
/** Where amounts have both signs, any run may fit. The search is cut to the nearest rows once it has taken long. */
const STEPS_A_ROW = 60;
const LEAST_STEPS = 200_000;
const NEAREST_ROWS = 30;

/** One pass over some rows, in search of the run that each adds up. A row that does is left out of later sums. */
export class RunSearch {
  readonly #body: BodyRows;
  readonly #isOut: Uint8Array;
  readonly #direction: RunDirection;
  #stepsLeft: number;

  constructor(body: BodyRows, isOut: Uint8Array, direction: RunDirection) {
    this.#body = body;
    this.#isOut = isOut.slice();
    this.#direction = direction;
    this.#stepsLeft = LEAST_STEPS + STEPS_A_ROW * isOut.length;
  }

  /** `suffices` says whether a match is good enough for these rows. */
  matches(indexes: number[], suffices: (match: RunMatch) => boolean): RunMatch[] {
    const ordered = this.#direction < 0 ? indexes : indexes.toReversed();
    return ordered.flatMap((index, at) => {
      // The last may be the grand total.
      if (at === ordered.length - 1) this.#stepsLeft = LEAST_STEPS + 4 * MOST_LEADS * this.#isOut.length;
      const size = ({ values, grain }: AmountColumn): number => Math.abs(values[index]) / grain;
      const leads = this.#body
        .figuresOf(index)
        .sort((a, b) => Number(a.isRate) - Number(b.isRate) || size(b) - size(a));
      let best: RunMatch | undefined;
      for (const lead of leads.slice(0, MOST_LEADS)) {
        const match = this.#search(index, lead, suffices);
        if (match && (!best || match.digits > best.digits)) best = match;
        if (best?.isWhole && best.isClean && best.digits >= 3) break;
      }
      if (best) this.#isOut[index] = 1;
      return best ?? [];
    });
  }

  #search(index: number, lead: AmountColumn, suffices: (match: RunMatch) => boolean): RunMatch | undefined {
    const [isOut, step, { values }] = [this.#isOut, this.#direction, lead];
    const [stated, widest] = [values[index], slackOf(lead, index, isOut.length, isOut.length)];
    let [sum, count, subtotals, groups] = [0, 0, 0, 1];
    let best: RunMatch | undefined;
    for (let at = index + step; at >= 0 && at < isOut.length; at += step) {
      if (this.#stepsLeft-- < 0 && Math.abs(at - index) > NEAREST_ROWS) break;
      subtotals += isOut[at];
      if (isOut[at]) continue;
      sum += values[at];
      if (values[at] !== 0) count++;
      if (sum > stated + widest && !lead.hasNegative) break;
      const gap = Math.abs(sum - stated);
      if (gap <= widest && gap <= slackOf(lead, index, count, subtotals)) {
        const isWhole = this.#endsGroup(at);
        // The more runs were tried, the likelier it is that one fits.
        const match = (isWhole || values[at] !== 0) && this.#judge(index, at, isWhole, isWhole ? groups : 2 * count);
        if (match && suffices(match) && (!best || match.digits >= best.digits)) best = match;
        if (best?.isWhole && best.isExact && (isOut[at + step] ?? 1)) break;
      }
      if (!isOut[at + step]) continue;
      if (best?.isClean && best.digits >= 2) break;
      groups++;
    }
    return best;
  }

  #endsGroup(at: number): boolean {
    const next = at + this.#direction;
    // The very first or last row may be a grand total that is not yet known.
    return next <= 0 || next >= this.#isOut.length - 1 || this.#isOut[next] === 1 || !this.#body.hasFigures(next);
  }

  #judge(index: number, end: number, isWhole: boolean, tries: number): RunMatch | undefined {
    const run = runBetween(index, end);
    const compared = this.#body.figuresOf(index).map((amounts) => compare(amounts, index, run, this.#isOut));
    this.#stepsLeft -= run.to - run.from;
    const fitting = compared
      .filter(addsUp)
      .sort((a, b) => digitsOf(b) - digitsOf(a) || closenessOf(b) - closenessOf(a));
    if (compared.every(({ stated, count }) => stated === 0 && count === 0)) fitting.push(compared[0]);
    const off = compared.filter(({ fit }) => fit === "off").length;
    if (fitting.length === 0 || off > fitting.length) return undefined;
    // Columns often follow from one another, as gross from net, so each further one says little.
    const [first, ...others] = fitting.map(digitsOf);
    const unnamedRates = compared.filter(({ fit, count, amounts }) => fit === "aside" && count > 0 && !amounts.isRate);
    const against = off + Math.min(1, unnamedRates.length / 2);
    const digits = others.reduce((all, each) => all + Math.min(1, each / 2), first) - against - Math.log10(tries);
    const isExact = off === 0 && fitting[0].fit === "exact";
    return {
      ...run,
      index,
      lead: fitting[0].amounts,
      digits: Math.max(0, digits),
      closeness: closenessOf(fitting[0]),
      isClean: off === 0,
      isExact,
      isWhole,
    };
  }
}

/** From beside the row at `index` as far as the row at `end`. */
export function runBetween(index: number, end: number): Run {
  return end < index ? { from: end, to: index } : { from: index + 1, to: end + 1 };
}
