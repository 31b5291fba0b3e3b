import { listSome } from "../../model/wording.ts";
import { kindOf, NO_CELL, textOf, type Grid } from "../grid/grid.ts";
import { meaningAt, mentions } from "../grid/meaning.ts";
import { revised } from "../grid/rewrite.ts";
import { CellKind } from "../grid/sheet.ts";
import type { Ask } from "../table/asking.ts";
import { cellsOf, type FoundTable } from "../table/table.ts";
import { profileColumn } from "../typing/column/profile.ts";
import type { ColumnMatch } from "../typing/match-columns.ts";
import { distinctCurrencies } from "../values/currencies.ts";
import { readNumber } from "../values/number.ts";

function inFormats(grid: Grid, cells: Int32Array): string[] {
  const used = new Set<number>();
  const { meanings } = grid;
  if (!meanings) return [];
  for (const cell of cells) if (cell !== NO_CELL) used.add(meanings.ofCells[cell]);
  return [...used].flatMap((index) => meanings.list[index]?.currency ?? []);
}

export function currenciesInText(grid: Grid, cells: Int32Array): string[] {
  const found = new Set<string | undefined>();
  for (const cell of cells) {
    if (cell === NO_CELL || kindOf(grid, cell) !== CellKind.Text) continue;
    found.add((readNumber(grid, cell, ".") ?? readNumber(grid, cell, ","))?.currency);
  }
  return [...found].flatMap((currency) => currency || []);
}

function spelledOut(table: FoundTable, position: number, cells: Int32Array): FoundTable {
  const texts = new Map<number, string>();
  for (const cell of cells) {
    const currency = meaningAt(table.grid, cell)?.currency;
    if (currency && kindOf(table.grid, cell) === CellKind.Number)
      texts.set(cell, `${currency} ${textOf(table.grid, cell)}`);
  }
  const grid = revised(table.grid, texts, CellKind.Text);
  return { ...table, grid, textColumns: [...(table.textColumns ?? []), position] };
}

/** Asks about a column whose number formats give it several currencies, in one file or between files. */
export function withCurrencies(tables: FoundTable[], { column, inFiles }: ColumnMatch, asks: Ask[]): FoundTable[] {
  if (!tables.some(({ grid }) => mentions(grid, "currency"))) return tables;
  const cells = tables.map((table, file) => (inFiles[file] ? cellsOf(table, inFiles[file]) : new Int32Array(0)));
  const formatted = tables.map(({ grid }, file) => inFormats(grid, cells[file]));
  if (formatted.flat().length === 0) return tables;
  const byFile = tables.map(({ grid }, file) => [...formatted[file], ...currenciesInText(grid, cells[file])]);
  const currencies = distinctCurrencies(byFile.flat());
  // A column of words and amounts is text, and nothing adds it up.
  const isText = (): boolean => !column.chosen?.type && tables.some(({ grid }, at) => !profileColumn(grid, cells[at]));
  if (currencies.length < 2 || isText()) return tables;

  const file = byFile.findIndex((_, index) => distinctCurrencies(byFile.slice(0, index + 1).flat()).length > 1);
  const choices = [
    { value: "text" as const, label: "Keep each with its currency, as text" },
    { value: "numbers" as const, label: "They are one currency: read them as numbers" },
  ];
  const answer = asks[file]({
    id: `currencies:${column.header || column.position}:${currencies.join(" ")}`,
    holds: "recipe",
    formerly: "numbers",
    column: column.name,
    message: `The number formats of ${column.name} show different currencies (${listSome(currencies)}), which cannot be added up.`,
    // Until the person answers, a later file must not turn the earlier files' amounts into text.
    choices: file === 0 ? choices : choices.toReversed(),
  });
  if (answer === "numbers") return tables;
  return tables.map((table, at) => (inFiles[at] ? spelledOut(table, inFiles[at].position, cells[at]) : table));
}
