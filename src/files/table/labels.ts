import type { Recipe } from "../../model/recipe.ts";
import { columnLetters } from "../grid/cells.ts";
import { headerKey } from "./region.ts";

interface Headed {
  header: string;
  position?: number;
}

/** What a rule calls a column. It is the file's word, so that renaming the column changes no rule. */
export function labelOf({ header, position = 0 }: Headed): string {
  return header || `column_${columnLetters(position)}`;
}

/** Tells the column that a rule names, also under a header that was mapped to it. */
export function isLabelled(label: string, { columns }: Pick<Recipe, "columns">): (column: Headed) => boolean {
  const key = headerKey(label);
  const aliases = columns.find(({ header }) => headerKey(header) === key)?.aliases ?? [];
  const keys = new Set([key, ...aliases.map(headerKey)]);
  return (column) => keys.has(headerKey(labelOf(column)));
}
