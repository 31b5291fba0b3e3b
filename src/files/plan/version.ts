import { sha256Of } from "../../model/ids.ts";
import { originColumns } from "../../model/origin-columns.ts";
import type { Recipe, SourceFile } from "../../model/recipe.ts";
import type { FoundTable } from "../table/table.ts";
import type { Decision } from "../typing/decide.ts";

/** Raise it when the same files and recipe come to give other rows, or a stored table would pass for a new reading. */
const RULES = 2;

/** Just what determines a file's rows: not when it came, nor its name unless that is a column. */
function determinantsOf(file: SourceFile, table: FoundTable, decisions: Decision[], recipe: Recipe): unknown[] {
  const { overrides, answers } = recipe;
  const { sha256, sheet, text, columns, rowCount, account } = file;
  const own = decisions.map(({ parts }) => parts.filter((part) => part.table === table));
  return [
    RULES,
    recipe.table?.number ?? 1,
    [answers, [file.answers]],
    [overrides.rowRules, overrides.merges, overrides.fillDown, overrides.unpivot],
    [[[file.range, file.chosenRows]], decisions.map(({ column }) => column.chosen?.round)],
    [[sha256, sheet, text?.encoding, text?.delimiter, columns, rowCount, account?.headerRows]],
    decisions.map(({ column }, at) => [column.name, column.type, own[at].map(({ way }) => way)]),
    [overrides.range?.firstRow, overrides.range?.lastRow, overrides.allText === true],
    decisions.map(({ trims }, at) => [trims, own[at].map(({ conventions }) => conventions)]),
    originColumns(recipe).map(({ field, name, textFor }) => [field, name, textFor && [textFor(file)]]),
  ];
}

/** Each file's follows from that of the files before it, so appending to a stored table gives what reading all gives. */
export async function versionOf(
  files: SourceFile[],
  tables: FoundTable[],
  decisions: Decision[],
  recipe: Recipe,
  before = "",
): Promise<string> {
  let version = before;
  for (const [at, file] of files.entries()) {
    const determinants = JSON.stringify(determinantsOf(file, tables[at], decisions, recipe));
    version = await sha256Of(new TextEncoder().encode(version + determinants));
  }
  return version;
}
