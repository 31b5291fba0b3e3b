import { lowerBound } from "../grid/cells.ts";
import { NO_CELL } from "../grid/grid.ts";
import type { DecimalMark } from "../values/number.ts";
import type { Ask } from "./asking.ts";
import type { TableLayout } from "./body.ts";
import { isMarked } from "./evidence.ts";
import { lineAt, nextFilled, type Region } from "./region.ts";
import { BodyRows } from "./row-kinds.ts";
import { addsUp, compare, spellAmount } from "./sums.ts";
import { mayNameTotal, wordingOf } from "./total-words.ts";
import { TotalFinder, type Known } from "./totals.ts";

export interface TotalFigure {
  column: number;
  stated: string;
  sum: string;
  agrees: boolean;
}

export interface TotalRow {
  row: number;
  label: string;
  figures: TotalFigure[];
  /** The columns whose figures differ by no more than rounding explains. */
  rounded: number[];
  /** Which of the table's rows it stands for. */
  covers: "all above" | "some above" | "some below";
}

/** Stored rows. `kept` are those that a person has said to be data. */
export interface FoundTotals {
  totals: TotalRow[];
  kept: Set<number>;
}

/** A longer table is added up only if it shows some sign of a total. */
const ALWAYS_ADDED_UP = 3000;
const ROWS_AT_AN_END = 500;

/** Whether a row starts with a word for a total, and does not go on like the other rows. */
export function announcesTotal(region: Region, row: number, first: number, usualWidth: number): boolean {
  const { grid } = region;
  const cell = mayNameTotal(grid, first) ? first : nextFilled(region, row, first + 1);
  const wording = cell !== NO_CELL && mayNameTotal(grid, cell) && wordingOf(grid, cell);
  return wording === "alone" || (wording === "within" && lineAt(region, row).entries.length < usualWidth);
}

/** Whether the rows at one end of a long table hold a total, or end in a row that is unlike the others. */
function showsTotals(body: BodyRows, known: Known, outermost: number[]): boolean {
  let hasAsked = false;
  const finder = new TotalFinder(body, known, ({ choices }) => ((hasAsked = true), choices[0].value)).find();
  if (hasAsked || finder.totals.size > 0) return true;
  const rare = body.kinds().filter((kind) => isMarked(kind) && kind.members.length <= outermost.length);
  if (rare.some(({ members }) => members.some((index) => outermost.includes(index)))) return true;
  return body.amounts.some(({ values }) => {
    const sizes = values.map(Math.abs);
    const inner = sizes.filter((_, index) => !outermost.includes(index));
    const limit = Math.min(
      3 * Math.max(...inner),
      inner.reduce((sum, size) => sum + size, 0),
    );
    return outermost.some((index) => sizes[index] > limit);
  });
}

function describe(body: BodyRows, finder: TotalFinder): TotalRow[] {
  const compared = [...finder.totals]
    .sort(([a], [b]) => a - b)
    .map(([index, found]) => {
      const run = found ?? finder.likeliestRun(index);
      return { index, run, figures: body.figuresOf(index).map((each) => compare(each, index, run, finder.isOut)) };
    });
  const summed = new Set(
    compared
      .flatMap(({ figures }) => figures.filter((each) => addsUp(each) && each.count > 1))
      .map(({ amounts }) => amounts),
  );
  const firstData = finder.isOut.indexOf(0);
  return compared.map(({ index, run, figures }) => {
    // A figure within the range of its rows is a rate or a median, unless its column adds up elsewhere or none does.
    const isUnproven = !figures.some(addsUp);
    const sums = figures.filter(({ fit, amounts, count }) =>
      fit === "exact" || fit === "rounded"
        ? true
        : count > 0 &&
          (summed.has(amounts) || (!amounts.isRate && (fit === "off" || (isUnproven && amounts.hasNegative)))),
    );
    return {
      row: body.rows[index],
      label: body.labelOf(index),
      figures: sums.map(({ amounts, stated, sum, fit }) => ({
        column: amounts.column,
        stated: spellAmount(amounts, stated, amounts.decimals[index]),
        sum: spellAmount(amounts, sum, amounts.decimals[index]),
        agrees: fit === "exact",
      })),
      rounded: sums.filter(({ fit }) => fit === "rounded").map(({ amounts }) => amounts.column),
      covers: run.from > index ? "some below" : run.from <= firstData ? "all above" : "some above",
    };
  });
}

/** `rows` are all that may be data. `isAnnounced` says that `announcesTotal` holds for one of them. */
export function findTotals(
  layout: TableLayout,
  rows: Uint32Array,
  {
    notesFrom,
    isAnnounced,
    likelyMark,
    ask,
  }: { notesFrom: number; isAnnounced: boolean; likelyMark: DecimalMark; ask: Ask },
): FoundTotals {
  const { region, header } = layout;
  const declaredFrom = lowerBound(region.grid.rowNumbers, layout.declaredTotalsFrom);
  const known = { declaredFrom, notesFrom, isData: (row: number): boolean => layout.decided?.(row) === "data" };
  const bodyOf = (some: Uint32Array): BodyRows => new BodyRows(region, header, some, likelyMark);

  function hasSignOfTotals(): boolean {
    if (isAnnounced || region.grid.sums?.length) return true;
    const tail = rows.subarray(-ROWS_AT_AN_END);
    const last = lowerBound(tail, notesFrom) - 1;
    return (
      showsTotals(
        bodyOf(tail),
        known,
        [last - 1, last, last + 1].filter((index) => index < tail.length),
      ) || showsTotals(bodyOf(rows.subarray(0, ROWS_AT_AN_END)), known, [0])
    );
  }

  if (rows.length === 0 || (rows.length > ALWAYS_ADDED_UP && !hasSignOfTotals()))
    return { totals: [], kept: new Set() };
  const body = bodyOf(rows);
  const finder = new TotalFinder(body, known, ask).find();
  return { totals: describe(body, finder), kept: new Set([...finder.kept].map((index) => rows[index])) };
}
