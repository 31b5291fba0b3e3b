import { fileLabels } from "../../model/file-names.ts";
import { isStacked } from "../../model/origin-columns.ts";
import { periodIn } from "../../model/period.ts";
import type { Drift, Notice, Recipe, RecipeColumn, SourceFile } from "../../model/recipe.ts";
import { typeChangeWords } from "../../model/type-words.ts";
import { familyOf, TEXT } from "../typing/column/column-type.ts";
import type { Member } from "./members.ts";

export function keyOf({ header, position }: RecipeColumn): string {
  return header ? `header ${header}` : `place ${position}`;
}

/** How a recipe changed on reading a new file. */
export function driftBetween(before: Recipe, after: Recipe): Drift[] {
  const now = new Map(after.columns.map((column) => [keyOf(column), column]));
  const known = new Set(before.columns.map(keyOf));
  const drift: Drift[] = [];
  if (before.sheet !== null && after.sheet !== null && before.sheet !== after.sheet && !isStacked(after)) {
    drift.push({ code: "sheet-changed", from: before.sheet, to: after.sheet });
  }
  for (const column of before.columns) {
    const key = keyOf(column);
    const to = now.get(key)?.type;
    if (to === undefined) drift.push({ code: "column-gone", key, name: column.name });
    else if (to !== column.type) drift.push({ code: "type-changed", key, from: column.type, to });
  }
  for (const [key, { name }] of now) if (!known.has(key)) drift.push({ code: "column-added", key, name });
  return drift;
}

function typeChange(name: string, file: string, from: string, to: string, isAppended: boolean): string {
  if (familyOf(from) === familyOf(to)) {
    const caveat = to === "DOUBLE" ? " Its sums are no longer exact to the last digit." : "";
    return `${name} is widened ${typeChangeWords(from, to)}, to hold the values in ${file}.${caveat}`;
  }
  const reach = isAppended && from === TEXT ? ", in the earlier files' rows too" : "";
  return `With ${file}, ${name} changes ${typeChangeWords(from, to)}${reach}.`;
}

/** What drifted when the file came, as far as it is still true of these columns. */
export function driftNotices(files: SourceFile[], index: number, columns: readonly RecipeColumn[]): Notice[] {
  const [file, isAppended] = [files[index], index > 0];
  const byKey = new Map(columns.map((column) => [keyOf(column), column]));
  return (file.drift ?? []).flatMap((drift): Notice[] => {
    const notice = (message: string, column?: string, code: string = drift.code): Notice[] => [
      { code, message, file: fileLabels(files)[index], ...(column !== undefined && { column }) },
    ];
    if (drift.code === "rows-gone") return [];
    if (drift.code === "sheet-changed") {
      if (drift.to !== file.sheet) return [];
      const message = `The sheet ${drift.to} of ${file.name} is read, where the file before had ${drift.from}.`;
      return notice(message, undefined, periodIn(drift.from) && periodIn(drift.to) ? "sheet-followed" : drift.code);
    }
    if (!("key" in drift)) {
      if (drift.code === "sheet-gone")
        return notice(`${file.name} has no sheet ${drift.name} to read, so its rows are gone.`);
      return files.some(({ sha256, sheet }) => sha256 === file.sha256 && sheet === drift.name)
        ? notice(`The new sheet ${drift.name} of ${file.name} is read with the others.`, undefined, "sheet-stacked")
        : notice(`${file.name} has a new sheet, ${drift.name}, which this source does not read.`);
    }
    const column = byKey.get(drift.key);
    if (drift.code === "column-gone") {
      return column ? [] : notice(`The column ${drift.name} is gone: it is not in ${file.name}.`, drift.name);
    }
    if (!column) return [];
    const { name, type, chosen } = column;
    if (drift.code === "type-changed") {
      const holds = type === drift.to && !chosen?.type;
      const code = familyOf(drift.from) === familyOf(type) && type !== "DOUBLE" ? "type-widened" : drift.code;
      return holds ? notice(typeChange(name, file.name, drift.from, type, isAppended), name, code) : [];
    }
    // A later file's new columns show from the files themselves.
    return isAppended ? [] : notice(`${file.name} has a new column, ${name}.`, name);
  });
}

export const NO_ROWS = "no-rows:in place of earlier ones";

/** An export that failed looks the same as a month in which nothing happened. */
export function askIfEmptied({ file, label, table, ask }: Member): void {
  if (table.rows.length > 0 || !file.drift?.some(({ code }) => code === "rows-gone")) return;
  ask({
    id: NO_ROWS,
    holds: "file",
    formerly: "empty",
    message: `${label} has a header and no rows, and replaced a file that had some. If the export failed, replace it with the right one.`,
    choices: [{ value: "empty", label: "It is rightly empty" }],
  });
}
