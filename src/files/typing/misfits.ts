import type { RecipeColumn } from "../../model/recipe.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { counted } from "../../model/wording.ts";
import { textOf } from "../grid/grid.ts";
import { columnLabel } from "../table/headings.ts";
import { headerKey } from "../table/region.ts";
import { cellsOf } from "../table/table.ts";
import { familyOf } from "./column/column-type.ts";
import { convertColumn } from "./column/convert.ts";
import { noticeAt, withConventions, type ColumnPart } from "./column/part.ts";

/** The answer that a person gives by choosing a type with the file's misfits in view. */
export const AS_NULL = "null";

export function misfitQuestionId(column: RecipeColumn): string {
  return `misfit:${headerKey(columnLabel(column))}`;
}

/** Settles what becomes of the amounts that a chosen type cannot hold. Words such as "pending" are no amounts. */
export function settleMisfits(part: ColumnPart, column: RecipeColumn): ColumnPart {
  const { type, round = false } = column.chosen ?? {};
  if (type === undefined || familyOf(type) !== "number") return part;
  const { grid } = part.table;
  const lostAmounts = (rounds: boolean): number[] => {
    const cells = cellsOf(part.table, part.column);
    const { validity, misfits } = convertColumn(grid, cells, type, part.way ?? ".", undefined, { rounds });
    if (misfits.count === 0) return [];
    const isLost = (index: number): boolean =>
      !((validity[index >> 3] >> (index & 7)) & 1) && /^(?!#).*\d/.test(textOf(grid, cells[index]));
    return [...cells.keys()].filter(isLost);
  };
  const lost = part.recorded ? [] : lostAmounts(round);
  if (lost.length === 0) return withConventions(part, { rounds: round });

  const word = (place: string): string =>
    `${column.name} has ${counted(lost.length, "amount")} that a column of ${valuesLabel(type)} cannot hold, first ${place}. What should become of ${lost.length === 1 ? "it" : "them"}?`;
  const { message, row } = noticeAt(part, column.name, lost[0], "", word);
  const unrounded = round ? lost : lostAmounts(true);
  const rounding = { value: "round", label: unrounded.length > 0 ? "Round what can be rounded" : "Round" };
  const answer = part.ask({
    id: misfitQuestionId(column),
    holds: "file",
    formerly: AS_NULL,
    column: column.name,
    row,
    message,
    // Nothing is rounded until the person says so, and meanwhile the misfits are counted and marked.
    choices: [{ value: AS_NULL, label: "Read as NULL" }, ...(unrounded.length < lost.length ? [rounding] : [])],
  });
  return withConventions(part, { rounds: round || answer === "round" });
}
