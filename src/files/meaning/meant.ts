import { counted, listSome } from "../../model/wording.ts";
import { kindOf, NO_CELL, textOf, type Grid } from "../grid/grid.ts";
import { meaningAt, mentions } from "../grid/meaning.ts";
import { revised } from "../grid/rewrite.ts";
import { spellDate, spellNumber, spellTime } from "../grid/sheet-grid.ts";
import { CellKind, DAY } from "../grid/sheet.ts";
import type { Ask } from "../table/asking.ts";
import { cellsOf, fileRowOf, type FoundTable, type TableColumn } from "../table/table.ts";
import type { ColumnMatch } from "../typing/match-columns.ts";
import { withCurrencies } from "./currencies.ts";

interface NamedColumn {
  name: string;
  column: TableColumn;
}

/** The data cells that pass a test, the columns that have any, and the first one's row. */
function findCells(
  table: FoundTable,
  columns: NamedColumn[],
  test: (cell: number) => boolean,
): { cells: number[]; names: string[]; row: number } {
  const found = columns
    .map(({ name, column }) => {
      const all = cellsOf(table, column);
      const cells = [...all.filter((cell) => cell !== NO_CELL && test(cell))];
      return { name, cells, first: all.indexOf(cells[0]) };
    })
    .filter(({ cells }) => cells.length > 0);
  const row = fileRowOf(table, Math.min(...found.map(({ first }) => first)));
  return { cells: found.flatMap(({ cells }) => cells), names: found.map(({ name }) => name), row };
}

function withResults(table: FoundTable, columns: NamedColumn[], ask: Ask): FoundTable {
  const { grid } = table;
  const { staleResults } = grid;
  if (!staleResults) return table;
  const isStale = (cell: number): boolean => staleResults[cell] === 1 && kindOf(grid, cell) !== CellKind.Uncalculated;
  const { cells, names, row } = findCells(table, columns, isStale);
  if (cells.length === 0) return table;
  const answer = ask({
    id: "recalculation:",
    holds: "recipe",
    formerly: "stored",
    column: names.at(-1),
    row,
    message: `The workbook is marked to be calculated again, so the stored results of ${counted(cells.length, "formula")} in ${listSome(names)} may be out of date. To be sure, open it in a spreadsheet, save it, and replace the file.`,
    choices: [
      { value: "stored", label: "Use the stored results" },
      { value: "empty", label: "Read them as NULL" },
    ],
  });
  if (answer === "stored") return table;
  return { ...table, grid: revised(grid, new Map(cells.map((cell) => [cell, ""])), CellKind.Empty) };
}

function rounded(grid: Grid, cell: number): string {
  const text = textOf(grid, cell);
  if (kindOf(grid, cell) === CellKind.Time) return spellTime(DAY);
  if (kindOf(grid, cell) === CellKind.Date) return spellDate(Date.parse(`${text.slice(0, 10)}T00:00:00Z`) + DAY);
  return spellNumber(Number(text)).padStart(meaningAt(grid, cell)?.zeroPadding ?? 0, "0");
}

/** Format 1 rounded these cells, and a stored table changes only when the person says so. */
function withStoredRounding(table: FoundTable, columns: NamedColumn[], ask: Ask): FoundTable {
  const { grid } = table;
  if (!mentions(grid, "precise")) return table;
  const differs = (cell: number): boolean =>
    meaningAt(grid, cell)?.precise === true && rounded(grid, cell) !== textOf(grid, cell);
  const { cells, names, row } = findCells(table, columns, differs);
  if (cells.length === 0) return table;
  const answer = ask({
    id: "precision:",
    holds: "file",
    formerly: "rounded",
    column: names[0],
    row,
    message: `The workbook holds more digits than were imported, in ${counted(cells.length, "value")} of ${listSome(names)}.`,
    choices: [
      { value: "exact", label: "Read all the digits" },
      { value: "rounded", label: "Keep them rounded" },
    ],
  });
  if (answer === "exact") return table;
  return { ...table, grid: revised(grid, new Map(cells.map((cell) => [cell, rounded(grid, cell)]))) };
}

/** The tables once the doubts are settled that a workbook raises about its own stored values. */
export function asMeant(
  tables: FoundTable[],
  matches: ColumnMatch[],
  files: { file: { recorded?: true } }[],
  asks: Ask[],
): FoundTable[] {
  const settled = tables.map((table, file) => {
    const columns = matches.flatMap(({ column: { name }, inFiles }) =>
      inFiles[file] ? { name, column: inFiles[file] } : [],
    );
    const stored = files[file].file.recorded ? withStoredRounding(table, columns, asks[file]) : table;
    return withResults(stored, columns, asks[file]);
  });
  return matches.reduce((sofar, match) => withCurrencies(sofar, match, asks), settled);
}
