import type { RecipeColumn } from "../../../model/recipe.ts";
import { NO_CELL } from "../../grid/grid.ts";
import type { Doubt } from "../../table/asking.ts";
import { columnLabel } from "../../table/headings.ts";
import { headerKey } from "../../table/region.ts";
import { cellsOf } from "../../table/table.ts";
import { noticeAt, type ColumnPart } from "../column/part.ts";
import type { Survey } from "../column/profile.ts";

/** The parts with the conventions that a doubt's answer gives them. Undefined where the answer is to keep text. */
export type Settle = (column: RecipeColumn, parts: ColumnPart[]) => ColumnPart[] | undefined;

export const AS_TEXT = { value: "text", label: "Keep the column as text" } as const;

/** A data row of one file. */
export interface CellPlace {
  part: ColumnPart;
  index: number;
}

export function surveyOf({ profile, way }: ColumnPart): Survey | undefined {
  return profile?.surveys.find(({ reading }) => reading === way) ?? profile?.surveys[0];
}

export function findCell(
  parts: ColumnPart[],
  test: (part: ColumnPart, cell: number) => unknown,
): CellPlace | undefined {
  for (const part of parts) {
    const index = cellsOf(part.table, part.column).findIndex((cell) => cell !== NO_CELL && Boolean(test(part, cell)));
    if (index >= 0) return { part, index };
  }
  return undefined;
}

type ColumnDoubt<Value extends string> = Pick<Doubt<Value>, "choices" | "formerly" | "presumed"> & {
  kind: string;
  /** Is given the cell as `"N/A" in row 7`. */
  word(place: string): string;
};

/** Asks once for a column. The answer is a rule for later files. */
export function askAbout<Value extends string>(
  column: RecipeColumn,
  { part, index }: CellPlace,
  { kind, word, ...doubt }: ColumnDoubt<Value>,
): Value {
  const { message, row } = noticeAt(part, column.name, index, kind, word);
  const id = `${kind}:${headerKey(columnLabel(column))}`;
  return part.ask({ ...doubt, id, holds: "recipe", column: column.name, row, message });
}
