import { sum } from "../../../model/collections.ts";
import { minus, plus, readDigits, type Digits } from "../../../model/digits.ts";
import { formatValue } from "../../../model/report/format-number.ts";
import { isFloatType } from "../../../model/table.ts";
import { ZERO } from "../../breakdown/amounts.ts";
import type { ShownColumn, ShownRow } from "../resolved.ts";
import type { GridCell, RowRange } from "./grid.ts";

/** As many as SUM takes. */
const MOST_RANGES = 255;
/** Of the sizes of the terms: more than the order of adding doubles can change. */
const FLOAT_NOISE = 1e-13;

type Line = Pick<ShownRow, "role">;
type Column = Pick<ShownColumn, "type" | "format" | "isNumeric">;

/** What a range adds up to: exactly, and as a spreadsheet adds. */
interface Amount {
  exact: Digits;
  float: number;
  size: number;
}

/** Rows that follow each other, or one total, with an amount for each column. */
interface Term {
  range: RowRange;
  amounts: Amount[];
}

function added(amounts: readonly Amount[]): Amount {
  return {
    exact: amounts.reduce((total, { exact }) => plus(total, exact), ZERO),
    float: sum(amounts.map(({ float }) => float)),
    size: sum(amounts.map(({ size }) => size)),
  };
}

/** SUM passes over text, and so over a number that had to stay text. */
function amountOf({ number = "0" }: GridCell): Amount {
  return { exact: readDigits(number) ?? ZERO, float: Number(number), size: Math.abs(Number(number)) };
}

function gives({ exact, float, size }: Amount, cell: GridCell, { type, format }: Column): boolean {
  if (cell.number === undefined || size === 0) return false;
  const figure = amountOf(cell);
  if (Math.abs(float - figure.float) > size * FLOAT_NOISE) return false;
  if (!isFloatType(type) && minus(exact, figure.exact).units !== 0n) return false;
  // Worked out again in doubles, it has to read the same.
  const fixed =
    format?.style === "date" || isFloatType(type)
      ? format
      : { decimals: exact.scale, style: "number" as const, ...format };
  return formatValue(String(float), "DOUBLE", fixed) === formatValue(cell.number, "DOUBLE", fixed);
}

/** The ways to read a total: as the last few of the terms that no total has taken yet, from the fewest to all. */
function* readings(open: readonly Term[]): Generator<{ count: number; amounts: Amount[] }> {
  let amounts: Amount[] | undefined;
  for (const [at, term] of open.slice(-MOST_RANGES).reverse().entries()) {
    amounts = amounts?.map((amount, column) => added([amount, term.amounts[column]])) ?? term.amounts;
    yield { count: at + 1, amounts };
  }
}

/**
 * Gives the cells of subtotals and totals their `sums`, where rows above do add up to them. A margin, an average, or a
 * profit that takes costs away stays a value.
 */
export function addSums(columns: readonly Column[], lines: readonly Line[], cells: GridCell[][]): void {
  const termOf = (first: number, last: number): Term => ({
    range: [first, last],
    amounts: columns.map(({ isNumeric }, i) =>
      added(isNumeric ? cells.slice(first, last + 1).map((row) => amountOf(row[i])) : []),
    ),
  });
  const open: Term[] = [];
  const details: Term[] = [];
  const doNotAdd = new Set<number>();
  let start = 0;
  for (const [row, { role }] of lines.entries()) {
    if (!role) continue;
    if (start < row) for (const terms of [open, details]) terms.push(termOf(start, row - 1));
    start = row + 1;

    const matching = (amounts: Amount[]): number[] =>
      [...columns.keys()].filter((i) => columns[i].isNumeric && gives(amounts[i], cells[row][i], columns[i]));
    let best = { terms: open, count: 0, matched: [] as number[] };
    for (const terms of role === "total" ? [details, open] : [open]) {
      for (const { count, amounts } of readings(terms)) {
        const matched = matching(amounts);
        // Where rows of zeros make it a tie, a subtotal is of its own group, and a total is of everything.
        const least = best.matched.length + (role === "total" ? 0 : 1);
        if (matched.length >= Math.max(least, 1)) best = { terms, count, matched };
      }
    }
    if (best.count > 0) {
      const sums = best.terms.slice(-best.count).map(({ range }) => range);
      for (const [i, cell] of cells[row].entries()) {
        if (best.matched.includes(i)) cell.sums = sums;
        else if (Number(cell.number ?? 0) !== 0) doNotAdd.add(i);
      }
      open.length = open.findLastIndex(({ range }) => range[0] < sums[0][0]) + 1;
    }
    open.push(termOf(row, row));
  }
  // The average of a group of one equals its sum, and is none.
  const isSingle = (ranges: readonly RowRange[]): boolean => ranges.length === 1 && ranges[0][0] === ranges[0][1];
  for (const i of columns.keys()) {
    const totals = cells.map((row) => row[i]).filter(({ sums }) => sums);
    const isKey = columns[i].format?.style === "plain" && totals.every(({ sums = [] }) => isSingle(sums));
    if (doNotAdd.has(i) || isKey) for (const cell of totals) if (isSingle(cell.sums ?? [])) delete cell.sums;
  }
}
