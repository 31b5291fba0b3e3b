import type { RecipeColumn } from "../../../model/recipe.ts";
import { readNumber, type DecimalMark, type ExactNumber } from "../../values/number.ts";
import type { ColumnPart, Profiled } from "../column/part.ts";
import { settleSpelling } from "../column/spelling.ts";
import { askAbout, findCell, type CellPlace } from "./ask.ts";

function findNumber(parts: ColumnPart[], test: (number: ExactNumber) => boolean): CellPlace | undefined {
  return findCell(parts, ({ table }, cell) => {
    const number = readNumber(table.grid, cell, ".");
    return number && test(number);
  });
}

/**
 * The decimal mark, where only the commas between the fields speak for a point and the values speak against it: what
 * writes 12.500 with three decimals would write 850.000 too.
 */
export function markInCommaFile(column: RecipeColumn, parts: Profiled[]): DecimalMark | undefined {
  const doubtful = parts.filter(({ profile }) => profile.surveys.length > 1);
  if (doubtful.length === 0 || doubtful.some(({ delimiter }) => delimiter !== ",")) return undefined;
  const undelimited = parts.map((part) => ({ ...part, delimiter: undefined }));
  if (!settleSpelling(undelimited, "number", undefined, column.spelling.decimalMark).surveys.includes(undefined)) {
    return undefined;
  }
  // "1,299" in quotes groups its thousands, as any comma file does.
  const pointed = findNumber(doubtful, ({ scale }) => scale >= 3);
  if (!pointed) return undefined;
  const hasWhole = (least: number): boolean =>
    findNumber(parts, ({ scale, units }) => scale === 0 && Math.abs(Number(units)) >= least) !== undefined;
  const isPadded = findNumber(doubtful, ({ scale, units }) => scale >= 3 && Number(units) % 10 === 0);
  const isInDoubt = hasWhole(isPadded ? 1 : 10);
  const mark = askAbout(column, pointed, {
    kind: "decimal-mark",
    word: (place) => `${column.name} has ${place}, and numbers with no point. What does the point mark?`,
    choices: [
      { value: ".", label: "Decimals" },
      { value: ",", label: "Thousands" },
    ],
    formerly: ".",
    presumed: !isInDoubt,
  });
  return isInDoubt || mark === "," ? mark : undefined;
}
