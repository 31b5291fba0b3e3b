import type { Notice } from "../../../model/recipe.ts";
import { quote, textOf } from "../../grid/grid.ts";
import type { Ask } from "../../table/asking.ts";
import { cellsOf, fileRowOf, type FoundTable, type TableColumn } from "../../table/table.ts";
import type { Conventions } from "./convert.ts";
import type { AppliedWay, TypeProfile } from "./profile.ts";

/** What one file gives to one column of a source. */
export interface ColumnPart {
  file: string;
  table: FoundTable;
  column: TableColumn;
  delimiter: string | undefined;
  /** Undefined for text. */
  profile: TypeProfile | undefined;
  neighbours: (TypeProfile | undefined)[];
  ask: Ask;
  /** The file was stored in format 1. */
  recorded?: true;
  /** How its values are read, once the column has a type. */
  way?: AppliedWay;
  conventions?: Conventions;
}

export type Profiled = ColumnPart & { profile: TypeProfile };

export function withConventions(part: ColumnPart, conventions: Conventions): ColumnPart {
  return { ...part, conventions: { ...part.conventions, ...conventions } };
}

/** A notice about a data row. `word` is given the cell as `"N/A" in row 7`. */
export function noticeAt(
  part: ColumnPart,
  name: string,
  index: number,
  code: string,
  word: (place: string) => string,
): Notice {
  const [cell] = cellsOf(part.table, part.column, index, index + 1);
  const row = fileRowOf(part.table, index);
  const text = textOf(part.table.grid, cell);
  return {
    code,
    message: word(text ? `${quote(text)} in row ${row}` : `in row ${row}`),
    file: part.file,
    column: name,
    row,
  };
}
