import type { Area, Book, CellValue, Place } from "../book/book.ts";
import type { CellId } from "../book/cell-ids.ts";
import type { Formula } from "../book/formula.ts";
import { Evaluator } from "../evaluate/evaluate.ts";
import { elementAt, Evaluation } from "../evaluate/evaluation.ts";
import { cellsIn, ErrorValue, isErrorValue, NotEvaluated, scalar, type Scalar } from "../evaluate/values.ts";
import { PivotFormula } from "./pivots.ts";

/** What one cell's formula took. */
export interface Taken {
  cells: CellId[];
  decidingCells: CellId[];
  decidingAreas: Area[];
}

/** Adding in another order moves the last digits. */
const TOLERANCE = 1e-11;

export const DISAGREES = "Its stored result is not what Whence makes of its cells.";

function agrees(computed: CellValue, stored: CellValue): boolean {
  if (isErrorValue(computed) || isErrorValue(stored))
    return isErrorValue(computed) && isErrorValue(stored) && computed.error === stored.error;
  if (typeof computed === "string" || typeof stored === "string") return (computed ?? "") === stored;
  return Math.abs(Number(computed) - Number(stored)) <= TOLERANCE * Math.max(1000, Math.abs(Number(stored)));
}

function evaluated(
  book: Book,
  place: Place,
  formula: Formula,
  takesHiddenAsFiltered: boolean,
): { run: Evaluation; result: Scalar } {
  const { array, origin } = formula;
  const run = new Evaluation(book, array ? { ...origin, sheet: place.sheet } : place);
  run.isArray = array !== undefined;
  run.takesHiddenAsFiltered = takesHiddenAsFiltered;
  try {
    const result = run.values(new Evaluator(run, formula).evaluate());
    if (result.kind === "scalar") return { run, result };
    return { run, result: elementAt(result, place.row - run.place.row, place.column - run.place.column) };
  } catch (error) {
    if (error instanceof ErrorValue) return { run, result: scalar({ error: error.message }) };
    // A function with too few arguments, or a nesting beyond the stack.
    throw error instanceof TypeError || error instanceof RangeError
      ? new NotEvaluated("a formula that cannot be read")
      : error;
  }
}

/** It is exact where evaluating the formula on the stored values gives its stored result. If not, a sentence says why. */
export function takenExactly(book: Book, place: Place, formula: Formula, value: CellValue): Taken | string {
  if (formula instanceof PivotFormula) return "It is in a pivot table, whose rows are not told apart.";
  if (value === null) return "The file holds no result for it.";
  try {
    let { run, result } = evaluated(book, place, formula, false);
    if (run.guessed) {
      // The result cannot be checked, which is no loss where nothing was chosen.
      if (run.hasChosen) return `It uses ${run.guessed}.`;
    } else if (!agrees(result.value, value)) {
      if (/SUBTOTAL/i.test(formula.text)) ({ run, result } = evaluated(book, place, formula, true));
      if (!run.roaming && !agrees(result.value, value)) return DISAGREES;
    }
    if (run.roaming) return `It uses ${run.roaming}.`;
    const { decidingCells, decidingAreas } = run;
    return { cells: cellsIn(result.from), decidingCells, decidingAreas };
  } catch (error) {
    if (error instanceof NotEvaluated) return `It uses ${error.message}.`;
    throw error;
  }
}
