import type { RecipeColumn } from "../../../model/recipe.ts";
import { kindOf, type Grid } from "../../grid/grid.ts";
import { CellKind } from "../../grid/sheet.ts";
import { isError } from "../../values/words.ts";
import { noticeAt, type ColumnPart } from "../column/part.ts";
import { AS_TEXT, askAbout, findCell, surveyOf, type Settle } from "./ask.ts";

const faultyGrids = new WeakMap<Grid, boolean>();

/** Looked up once for a sheet, which spares most sheets a pass over each column. */
export function hasFormulaFaults(grid: Grid): boolean {
  const has =
    faultyGrids.get(grid) ?? [CellKind.Error, CellKind.Uncalculated].some((kind) => grid.kinds?.includes(kind));
  faultyGrids.set(grid, has);
  return has;
}

/** An error stands where an amount should, so a sum without it may be short. */
export const settleErrors: Settle = (column, parts) => {
  const gapped = parts.filter((part) => surveyOf(part)?.missing.count !== 0);
  const place = findCell(gapped, ({ table }, cell) => isError(table.grid, cell));
  if (!place) return parts;
  const answer = askAbout(column, place, {
    kind: "errors",
    word: (place) =>
      `${column.name} has errors in place of numbers, first ${place}. Mend the file and replace it, or choose how to go on.`,
    choices: [{ value: "null", label: "Read errors as NULL, so that sums skip them" }, AS_TEXT],
    formerly: "null",
  });
  return answer === "text" ? undefined : parts;
};

/** Once for a file, whose formulas mostly lack their results all together. Nothing here can calculate them. */
export function askAboutMissingResults({ name }: RecipeColumn, part: ColumnPart): void {
  const { grid } = part.table;
  const place = hasFormulaFaults(grid) && findCell([part], (_, cell) => kindOf(grid, cell) === CellKind.Uncalculated);
  if (!place) return;
  const word = (place: string): string =>
    `${name} has formulas that were never calculated, first ${place}. Open the workbook in a spreadsheet, save it and replace this file, or go on without their results.`;
  const { message, row } = noticeAt(part, name, place.index, "", word);
  part.ask({
    id: "no-results:formulas",
    holds: "file",
    formerly: "null",
    column: name,
    row,
    message,
    choices: [{ value: "null", label: "Read them as NULL" }],
  });
}
