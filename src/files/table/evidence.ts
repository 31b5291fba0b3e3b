import type { BodyRows, RowKind } from "./row-kinds.ts";
import type { RunMatch } from "./runs.ts";

/** What the rows of one kind come to, when they are compared with the runs on one side of them. */
export interface TotalFinding {
  verdict: "sure" | "doubt" | "chance";
  matches: RunMatch[];
  digits: number;
  /** The matches are exceptions, and say nothing of the other rows of their kind. */
  isFew?: true;
}

const totalDigits = (matches: RunMatch[]): number => matches.reduce((sum, { digits }) => sum + digits, 0);

export function isMarked({ wording, hasGaps }: RowKind): boolean {
  return wording !== undefined || hasGaps;
}

/** The less a row looks like a total, the better it must add up. */
export function suffices(kind: RowKind, { digits, closeness, isExact, isWhole }: RunMatch): boolean {
  if (isWhole && (isExact || closeness >= (isMarked(kind) ? 1 : 2))) return true;
  if (kind.wording) return isExact || closeness >= 2 || digits >= 0.5 || (isWhole && kind.wording === "alone");
  if (kind.hasGaps) return digits >= 1;
  return digits >= (isWhole ? 1.5 : 3);
}

/** Marks the rows that a total needs in order to add up, which shows them to be data. */
export function markAddends(
  { from, to, index, lead, digits, isClean, isExact, isWhole }: RunMatch,
  marks: Uint8Array,
): void {
  // Where all comes to nothing, so do the subtotals among it.
  if (lead.values[index] === 0 || !isClean || digits < (isExact && isWhole ? 1 : isExact || isWhole ? 3 : 5)) return;
  // A run that breaks off may end in the subtotal of a single row, in place of that row.
  const doubtful = isWhole ? index : index < from ? to - 1 : from;
  for (let at = from; at < to; at++) if (lead.values[at] !== 0 && at !== doubtful) marks[at] = 1;
}

/** Rows that look like any other are never taken for totals unasked, and are asked about only if the pattern is plain. */
function weighLookalikes(body: BodyRows, matches: RunMatch[]): TotalFinding {
  const inRuns = new Uint8Array(body.rows.length);
  const telling = matches.filter(({ digits }) => digits >= 1);
  for (const { from, to, index } of telling) inRuns.fill(1, from, to)[index] = 1;
  const covered = inRuns.reduce((sum, each) => sum + each, 0) / inRuns.length;
  const digits = totalDigits(telling);
  const isPattern = telling.length > 1 ? digits >= 4 : digits >= 6 && telling[0].to - telling[0].from > 2;
  return { verdict: isPattern && covered >= 0.5 ? "doubt" : "chance", matches, digits };
}

/** `members` are the kind's rows that were tried. */
export function weigh(body: BodyRows, kind: RowKind, members: number[], matches: RunMatch[]): TotalFinding {
  const digits = totalDigits(matches);
  if (matches.length === 0) return { verdict: "chance", matches, digits };
  if (kind.wording === "alone") return { verdict: "sure", matches, digits };
  if (!isMarked(kind)) return weighLookalikes(body, matches);

  const isAddend = new Uint8Array(body.rows.length);
  for (const match of matches) markAddends(match, isAddend);
  for (const { index } of matches) isAddend[index] = 0;
  const addends = members.filter((index) => isAddend[index]).length;
  if (matches.length * 2 < members.length - addends) {
    // Most rows of the kind are data, and among many rows some add up by chance.
    const least = (index: number): number =>
      Math.log10(members.length) + (kind.wording && body.ownLabels(index) <= 1 ? 2 : 3.5);
    const striking = matches.filter((match) => match.digits >= least(match.index));
    const some = striking.length > 1 ? matches.filter((match) => match.digits >= 2) : striking;
    return { verdict: some.length > 0 ? "doubt" : "chance", matches: some, digits: totalDigits(some), isFew: true };
  }

  const mostly = (test: (match: RunMatch) => boolean): boolean => matches.filter(test).length * 2 > matches.length;
  const isBare = mostly(({ index }) => body.ownLabels(index) <= 1);
  const isNameless = mostly(({ index }) => body.labelOf(index) === "");
  const isRepeated = matches.length > 1 && matches.length === members.length && matches.every(({ isWhole }) => isWhole);
  // The digits that make a kind sure, and those that make it worth a question.
  let [sure, doubt] = [Infinity, 3];
  if (kind.wording)
    [sure, doubt] = kind.hasGaps
      ? [!isBare ? 3 : isRepeated || mostly(({ closeness }) => closeness >= 1) ? 0 : 1, isBare ? 0 : 1]
      : isBare
        ? [2.5, isRepeated ? 0 : 0.3]
        : [4, 2.5];
  else if (isNameless) [sure, doubt] = [1, 0];
  else if (isBare) {
    const isPattern = isRepeated && (digits > 0 || mostly(({ index }) => body.ownLabels(index) === 0));
    [sure, doubt] = [addends * 2 < matches.length ? 3 : Infinity, isPattern ? 0 : 2];
  }
  return { verdict: digits >= sure ? "sure" : digits >= doubt ? "doubt" : "chance", matches, digits };
}
