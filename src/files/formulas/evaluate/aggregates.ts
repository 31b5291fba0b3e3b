import { sum } from "../../../model/collections.ts";
import { lowerBound } from "../../grid/cells.ts";
import { slicesOf, type CellValue } from "../book/book.ts";
import { cellId } from "../book/cell-ids.ts";
import type { Formula } from "../book/formula.ts";
import type { Argument, Evaluation, SheetFunction } from "./evaluation.ts";
import {
  fail,
  isErrorValue,
  multiplied,
  NO_CELLS,
  NO_RESULT,
  NotEvaluated,
  numberIn,
  scalar,
  toNumber,
  type Flow,
  type Scalar,
} from "./values.ts";

/** The values that an aggregate takes, each with its cells. */
export interface Members {
  values: CellValue[];
  flows: Flow[];
}

type Skip = (sheet: number, row: number, formula: Formula | undefined) => boolean;

/** It takes errors too, which then are its result. */
export const isNumeric = (value: CellValue): boolean => typeof value === "number" || isErrorValue(value);

export interface Aggregate {
  takes(value: CellValue): boolean;
  of(members: Members, run: Evaluation): Scalar;
}

function ofNumbers(result: (numbers: number[]) => CellValue, wins = false): Aggregate {
  return {
    takes: isNumeric,
    of({ values, flows }, run) {
      const error = values.find(isErrorValue);
      const value = error ?? result(values as number[]);
      if (!error && !wins) return scalar(value, flows);
      const gives = (at: number): boolean => (error ? isErrorValue(values[at]) : values[at] === value);
      run.deciding(
        scalar(
          null,
          flows.filter((_, at) => !gives(at)),
        ),
      );
      return scalar(
        value,
        flows.filter((_, at) => gives(at)),
      );
    },
  };
}

const counting = (takes: Aggregate["takes"]): Aggregate => ({ takes, of: ({ flows }) => scalar(flows.length, flows) });

export const AGGREGATES = {
  SUM: ofNumbers(sum),
  AVERAGE: ofNumbers((numbers) => (numbers.length > 0 ? sum(numbers) / numbers.length : { error: "#DIV/0!" })),
  PRODUCT: ofNumbers((numbers) => numbers.reduce((product, number) => product * number, Math.min(1, numbers.length))),
  MIN: ofNumbers((numbers) => numbers.reduce((a, b) => Math.min(a, b), numbers[0] ?? 0), true),
  MAX: ofNumbers((numbers) => numbers.reduce((a, b) => Math.max(a, b), numbers[0] ?? 0), true),
  COUNT: counting((value) => typeof value === "number"),
  COUNTA: counting((value) => value !== null),
} satisfies Record<string, Aggregate>;

/** Text that is given by itself, and not in a range, has to be a number. */
function asNumber(value: CellValue): CellValue {
  return typeof value === "string" && numberIn(value) === undefined
    ? { error: "#VALUE!" }
    : isErrorValue(value)
      ? value
      : toNumber(value);
}

export function aggregate(run: Evaluation, { takes, of }: Aggregate, args: Argument[], skips?: Skip): Scalar {
  const members: Members = { values: [], flows: [] };
  function add(value: CellValue, from: Flow): void {
    members.values.push(value);
    members.flows.push(from);
  }
  for (const argument of args) {
    const operand = argument?.() ?? scalar(0);
    if (operand.kind === "scalar") add(takes(operand.value) ? operand.value : asNumber(operand.value), operand.from);
    else if (operand.kind === "matrix") {
      for (const element of run.elements(operand))
        if (takes(element.value)) add(element.value, element.from);
        else run.deciding(element);
    } else {
      for (const area of operand.areas) {
        for (const { cells, start, end } of slicesOf(run.book, area)) {
          run.spend(end - start);
          for (let at = start; at < end; at++) {
            const row = cells.rows[at];
            const value = cells.values[at];
            const formula = cells.formulas[at];
            if (skips?.(area.sheet, row, formula)) continue;
            if (value === null) throw new NotEvaluated(NO_RESULT);
            if (takes(value)) add(value, cellId(area.sheet, row, cells.column));
            // A formula that gives "" today may give a number tomorrow.
            else if (formula) run.decidingCells.push(cellId(area.sheet, row, cells.column));
          }
        }
      }
    }
  }
  return of(members, run);
}

const SUBTOTALS: Record<number, Aggregate | undefined> = {
  1: AGGREGATES.AVERAGE,
  2: AGGREGATES.COUNT,
  3: AGGREGATES.COUNTA,
  4: AGGREGATES.MAX,
  5: AGGREGATES.MIN,
  6: AGGREGATES.PRODUCT,
  9: AGGREGATES.SUM,
};

const subtotal: SheetFunction = (run, [kind, ...ranges]) =>
  run.each([kind?.()], ([chosen]) => {
    const number = toNumber(run.deciding(chosen));
    const how = SUBTOTALS[number % 100];
    if (!how) throw new NotEvaluated(`SUBTOTAL(${number})`);
    return aggregate(run, how, ranges, (sheet, row, formula) => {
      if (formula && /\b(SUBTOTAL|AGGREGATE)\(/i.test(formula.text)) return true;
      const { hiddenRows } = run.book.sheets[sheet];
      return (number > 100 || run.takesHiddenAsFiltered) && hiddenRows[lowerBound(hiddenRows, row)] === row;
    });
  });

const sumProduct: SheetFunction = (run, args) => {
  const matrices = args.map((argument) => run.matrix(argument?.(true) ?? fail("#VALUE!")));
  const [{ height, width }] = matrices;
  if (matrices.some((matrix) => matrix.height !== height || matrix.width !== width)) fail("#VALUE!");
  run.spend(height * width);
  const flows: Flow[] = [];
  let sum = 0;
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const factors = matrices.map((matrix) => matrix.at(row, column));
      const error = factors.find(({ value }) => isErrorValue(value));
      if (error) return error;
      const numbers = factors.map((factor) =>
        typeof factor.value === "number" || factor.value === null ? factor : (run.deciding(factor), scalar(0)),
      );
      const product = multiplied(
        numbers,
        numbers.map(({ value }) => Number(value)),
      );
      sum += Number(product.value);
      if (product.from !== null && product.from !== NO_CELLS) flows.push(product.from);
    }
  }
  return scalar(sum, flows);
};

export const AGGREGATE_FUNCTIONS: Record<string, SheetFunction> = {
  ...Object.fromEntries(
    Object.entries(AGGREGATES).map(([name, how]): [string, SheetFunction] => [
      name,
      (run, args) => aggregate(run, how, args),
    ]),
  ),
  SUBTOTAL: subtotal,
  SUMPRODUCT: sumProduct,
};
