import type { ValueFormat } from "../../model/annotations.ts";
import { commonFormat } from "../../model/common-format.ts";
import { formatDate } from "../../model/date-pattern.ts";
import type { RecipeColumn } from "../../model/recipe.ts";
import { suits } from "../../model/report/format-number.ts";
import { isNumericType, isTimeType } from "../../model/table.ts";
import { NO_CELL, textOf } from "../grid/grid.ts";
import { mentions, type Meaning } from "../grid/meaning.ts";
import { CellKind } from "../grid/sheet.ts";
import { cellsOf } from "../table/table.ts";
import type { ColumnPart } from "../typing/column/part.ts";
import type { Decision } from "../typing/decide.ts";
import { currenciesOf } from "../typing/doubts/currencies.ts";
import { distinctCurrencies } from "../values/currencies.ts";

function markUsed(cells: Int32Array, kinds: Uint8Array, ofCells: Uint16Array, used: Uint8Array): void {
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    // Most cells repeat one meaning, and are spared the look at their kind.
    if (cell === NO_CELL || used[ofCells[cell]]) continue;
    if (kinds[cell] === CellKind.Number || kinds[cell] === CellKind.Date) used[ofCells[cell]] = 1;
  }
}

/** Each distinct one, of the cells that hold a number or a date. */
function meaningsOf({ table, column }: ColumnPart): Meaning[] {
  const { meanings, kinds } = table.grid;
  if (!meanings || !kinds || !(mentions(table.grid, "code") || mentions(table.grid, "currency"))) return [{}];
  const { list, ofCells } = meanings;
  const used = new Uint8Array(list.length);
  markUsed(cellsOf(table, column), kinds, ofCells, used);
  return list.filter((_, index) => used[index]);
}

function showsWholeDate(pattern: string): boolean {
  return /(?<!d)dd?(?!d)/.test(pattern) && pattern.includes("m") && pattern.includes("y");
}

/** Whether it keeps its format only until two days read alike, which may be in different files. */
export function mayHideDates({ type, format }: RecipeColumn): boolean {
  return type === "DATE" && format?.style === "date" && !showsWholeDate(format.pattern);
}

/** Values that read alike would still filter, join and group apart, with nothing on show to say why. */
function hidesDates(pattern: string, type: string, parts: readonly ColumnPart[]): boolean {
  if (type !== "DATE") return !pattern.includes("h");
  if (showsWholeDate(pattern)) return false;
  const days = new Set<string>();
  for (const { table, column } of parts) for (const cell of cellsOf(table, column)) days.add(textOf(table.grid, cell));
  return new Set(Array.from(days, (day) => formatDate(day, pattern))).size < days.size;
}

/**
 * The column with the format on which its cells agree. Cells that have none give no format, and end none that earlier
 * files gave. `copies` are the labels of a handover's trimmed files, whose number formats are not the workbook's own.
 */
export async function withFileFormat({ column, parts }: Decision, copies: readonly string[]): Promise<RecipeColumn> {
  const { format: saved, ...bare } = column;
  if (!isNumericType(column.type) && !isTimeType(column.type)) return column;
  const meanings = parts.flatMap((part) => (copies.includes(part.file) ? [{}] : meaningsOf(part)));
  const codes = [...new Set(meanings.flatMap(({ code }) => code ?? []))];
  let format: ValueFormat | undefined = saved;
  if (codes.length > 0) {
    const { formatOfCode } = await import("../workbook/format-of-code.ts");
    const common = commonFormat(codes.map(formatOfCode));
    const isOnAll = meanings.every(({ code }) => code !== undefined);
    format = isOnAll ? common : commonFormat([common, saved]) && saved;
  }
  if (!format || !suits(format, column.type)) return bare;
  if (format.style === "date") return hidesDates(format.pattern, column.type, parts) ? bare : { ...bare, format };
  if (!format.currency) return { ...bare, format };
  const marks = [
    ...meanings.flatMap(({ code, currency }) => (code === undefined && currency) || []),
    ...parts.flatMap(currenciesOf),
  ];
  return distinctCurrencies([format.currency, ...marks]).length > 1 ? bare : { ...bare, format };
}
