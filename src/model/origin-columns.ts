import { periodOf } from "./period.ts";
import type { Recipe, SourceFile } from "./recipe.ts";

type Named = Pick<SourceFile, "name" | "sheet">;

interface OriginColumnKind {
  /** The column's name, where that is free. */
  usualName: string;
  /** What it holds: "file name". */
  words: string;
  type: string;
  /** Absent for the row number, which is not the same all through a file. */
  textFor?(file: Named): string | null;
}

/** The columns that say where a row came from, by the recipe's field that names each. They follow the files' own. */
export const ORIGIN_FIELDS = {
  sheetColumn: { usualName: "sheet", words: "sheet name", type: "VARCHAR", textFor: ({ sheet }: Named) => sheet },
  fileNameColumn: { usualName: "file_name", words: "file name", type: "VARCHAR", textFor: ({ name }: Named) => name },
  periodColumn: {
    usualName: "period",
    words: "period",
    type: "VARCHAR",
    textFor: (file: Named) => periodOf(file) ?? null,
  },
  rowNumberColumn: { usualName: "file_row", words: "row number", type: "BIGINT" },
} satisfies Record<string, OriginColumnKind>;

export type OriginField = keyof typeof ORIGIN_FIELDS;
export type OriginColumn = OriginColumnKind & { field: OriginField; name: string };

export function originColumns(recipe: Pick<Recipe, OriginField>): OriginColumn[] {
  return (Object.keys(ORIGIN_FIELDS) as OriginField[]).flatMap((field) => {
    const name = recipe[field];
    return name === undefined ? [] : [{ ...ORIGIN_FIELDS[field], field, name }];
  });
}

/** Whether the source reads every sheet of its layout, and not just one of each workbook. */
export function isStacked({ sheetColumn }: Recipe): boolean {
  return sheetColumn !== undefined;
}
