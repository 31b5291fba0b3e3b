import { columnLetters } from "../grid/cells.ts";
import type { SumFormula } from "../grid/sheet.ts";

const LONGEST_FORMULA = 2000;
const CELL = "[A-Z]{1,3}\\d+";
const RANGE = `${CELL}(?::${CELL})?`;
const TERM = `(?:${CELL}|(?:SUM\\(|SUBTOTAL\\((?:9|109),)${RANGE}(?:[,+]${RANGE})*\\))`;
const SUM = `${TERM}(?:\\+${TERM})*`;
const ADDS_UP = new RegExp(`^(?:${SUM}|ROUND\\(${SUM},-?\\d\\))$`);
const [PLUS, CAPITAL_S, CAPITAL_U] = Array.from("+SU", (character) => character.charCodeAt(0));

/** A quick look at a formula's bytes, which spares most formulas a string. */
export function mayAddUp(bytes: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    if (bytes[at] === PLUS || (bytes[at] === CAPITAL_S && bytes[at + 1] === CAPITAL_U)) return true;
  }
  return false;
}

/** "of:=SUM([.C4:.C7])" as Excel spells it. */
export function fromOpenFormula(formula: string): string {
  return formula.replace(/^\w+:|\[\.|\]|(?<=:)\./g, "").replaceAll(";", ",");
}

/** "=SUM(R[-3]C:R[-1]C)" as Excel spells it, for the cell at `row` and `column`. */
export function fromR1C1(formula: string, row: number, column: number): string {
  const place = (written: string, own: number): number =>
    /^\d/.test(written) ? Number(written) : own + Number(written.slice(1, -1));
  return formula.replace(
    /\bR(\[-?\d+\]|\d{0,7})C(\[-?\d{1,5}\]|\d{0,5})(?![\w(])/g,
    (_, down: string, across: string) => columnLetters(place(across, column)) + place(down, row),
  );
}

/** Undefined unless all that the formula does is to add up other rows of its own column. */
export function sumFormulaOf(written: string, row: number, column: number): SumFormula | undefined {
  if (written.length > LONGEST_FORMULA) return undefined;
  const formula = written.replace(/^=?\+?|[$\s]/g, "").toUpperCase();
  if (!/[(+]/.test(formula) || !ADDS_UP.test(formula)) return undefined;
  const own = columnLetters(column);
  const cells = [...formula.matchAll(/([A-Z]+)(\d+)/g)];
  if (cells.some(([, letters]) => letters !== own)) return undefined;
  const rows = cells.map(([, , digits]) => Number(digits));
  const [firstRow, lastRow] = [Math.min(...rows), Math.max(...rows)];
  return lastRow < row || firstRow > row ? { row, column, firstRow, lastRow, formula } : undefined;
}
