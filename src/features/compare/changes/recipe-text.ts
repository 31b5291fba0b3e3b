import { originColumns } from "../../../model/origin-columns.ts";
import type { Recipe, RecipeColumn, Spelling } from "../../../model/recipe.ts";
import { rulesOf } from "../../../model/reshaping.ts";

const DATE_ORDERS = { dmy: "day first", mdy: "month first", ymd: "year first" };

function spellingWords({ decimalMark, dateOrder }: Spelling): string[] {
  return [
    ...(decimalMark ? [decimalMark === "," ? "decimal comma" : "decimal point"] : []),
    ...(dateOrder ? [`dates ${DATE_ORDERS[dateOrder]}`] : []),
  ];
}

function columnLine({ name, header, position, type, spelling, chosen, aliases = [] }: RecipeColumn): string {
  const from = header === "" ? [`column ${position}`] : [`“${header}”`];
  const choices = [
    ...(chosen?.type ? [chosen.type] : []),
    ...(chosen?.round ? ["rounded"] : []),
    ...spellingWords(chosen ?? {}),
  ];
  const facts = [
    type,
    ...(header === name && aliases.length === 0
      ? []
      : [`from ${[...from, ...aliases.map((alias) => `“${alias}”`)].join(" or ")}`]),
    ...spellingWords(spelling),
    ...(choices.length > 0 ? [`chosen as ${choices.join(" and ")}`] : []),
  ];
  return `Column ${name}: ${facts.join(", ")}`;
}

/** A recipe with one setting to a line, so that two can be compared as text. */
export function recipeText(recipe: Recipe): string {
  const { sheet, table, overrides, columns, answers = {} } = recipe;
  const { range, headerRows, encoding, delimiter, allText, keepAllRows } = overrides;
  return [
    sheet !== null && `Sheet: ${sheet}`,
    table && `Table: number ${table.number} of ${table.count}`,
    range &&
      `Range: rows ${range.firstRow} to ${range.lastRow ?? "the last"}, columns ${range.firstColumn} to ${range.lastColumn ?? "the last"}`,
    headerRows !== undefined && `Header rows: ${headerRows}`,
    encoding !== undefined && `Encoding: ${encoding}`,
    delimiter !== undefined && `Delimiter: ${delimiter === "\t" ? "tab" : `“${delimiter}”`}`,
    allText && "Every column is read as text",
    keepAllRows && "Totals and notes are kept as rows",
    overrides.keepSpaces && "Spaces around text are kept",
    ...spellingWords(overrides).map((words) => `Read with: ${words}`),
    ...rulesOf(overrides).map(({ text }) => text),
    ...columns.map(columnLine),
    ...originColumns(recipe).map(({ name, words }) => `Column ${name}: the ${words}`),
    ...Object.entries(answers).map(([id, value]) => `Answer on ${id.replace(":", " “")}”: ${value}`),
  ]
    .filter(Boolean)
    .join("\n");
}
