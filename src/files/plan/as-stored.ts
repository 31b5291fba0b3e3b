import type { LeftOutReason, Overrides, Recipe, RecipeColumn, RowAccount, SourceFile } from "../../model/recipe.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { isFilled, type Grid } from "../grid/grid.ts";
import type { Ask, Doubt } from "../table/asking.ts";
import type { RowVerdicts } from "../table/chosen-rows.ts";
import { MOST_RUNS_OF_A_REASON } from "../table/ledger.ts";
import { headerKey } from "../table/region.ts";
import type { FoundTable } from "../table/table.ts";
import { TEXT } from "../typing/column/column-type.ts";
import type { ColumnPart } from "../typing/column/part.ts";
import { decideColumn, type Decision } from "../typing/decide.ts";
import { headersOf } from "../typing/match-columns.ts";

// A table that an earlier format stored is rebuilt from the record of its reading, since the rules that made it are gone.

type StoredFile = Pick<SourceFile, "pinned" | "account" | "columns">;
type Find = (
  ask: Ask,
  pin?: { overrides: Partial<Overrides>; hints: { deciding: RowVerdicts; headerRows: undefined } },
) => FoundTable | null;

const asFormerly: Ask = ({ formerly }) => formerly;

function keepsStored(ask: Ask, id: string, difference: string, place: { row?: number; column?: string }): boolean {
  const answer = ask({
    id: `stored:${id}`,
    holds: "recipe",
    formerly: "stored",
    message: `An earlier version of Whence read this file, and this one reads it otherwise: ${difference}.`,
    choices: [
      { value: "stored", label: "Keep it as it was" },
      { value: "today", label: "Read it the new way" },
    ],
    ...place,
  });
  return answer === "stored";
}

function hasContent(grid: Grid, row: number): boolean {
  for (let cell = grid.rowStarts[row]; cell < grid.rowStarts[row + 1]; cell++) if (isFilled(grid, cell)) return true;
  return false;
}

function reasonIn({ leftOut }: RowAccount, number: number): LeftOutReason | undefined {
  return leftOut.find(({ firstRow, lastRow }) => firstRow <= number && number <= lastRow)?.reason;
}

/** The account lists only so many runs of each reason. Past the last of a reason that it cuts short, it is silent. */
function lastListedRow({ leftOut, leftOutCount }: RowAccount): number {
  const listed = leftOut.reduce((sum, { firstRow, lastRow }) => sum + lastRow - firstRow + 1, 0);

  const reasons = new Set(leftOut.map(({ reason }) => reason).filter((reason) => reason !== "blank"));
  const cut = [...reasons].flatMap(
    (reason) => leftOut.filter((run) => run.reason === reason).at(MOST_RUNS_OF_A_REASON - 1) ?? [],
  );
  return listed === leftOutCount ? Infinity : Math.min(...cut.map(({ lastRow }) => lastRow));
}

function pinnedTable(
  grid: Grid,
  account: RowAccount,
  positions: (number | null)[],
  recipe: Recipe,
  find: Find,
): FoundTable | null {
  const { headerRows } = account;
  const places = positions.filter((position) => position !== null);
  const isData = (number: number, row: number): boolean => !reasonIn(account, number) && hasContent(grid, row);
  const range = {
    firstRow: headerRows[0] ?? grid.rowNumbers.find(isData) ?? 1,
    firstColumn: Math.min(...places),
    lastColumn: Math.max(...places),
  };
  const last = lastListedRow(account);
  const deciding: RowVerdicts = () => (row) => {
    const number = grid.rowNumbers[row];
    return reasonIn(account, number) ?? (number <= last ? "data" : undefined);
  };
  const table = find(asFormerly, {
    overrides: { range, headerRows: headerRows.length as Overrides["headerRows"] },
    hints: { deciding, headerRows: undefined },
  });
  if (!table) return null;
  const columns = places
    .toSorted((a, b) => a - b)
    .map((position) => ({
      ...(table.columns.find((column) => column.position === position) ?? { position, fills: [], mergedAmounts: [] }),
      header: recipe.columns[positions.indexOf(position)].header,
    }));
  return { ...table, columns, isPinned: true };
}

function firstDifferingRow(a: FoundTable, b: FoundTable): number | undefined {
  const [longer, other] = a.rows.length >= b.rows.length ? [a, b] : [b, a];
  const at = longer.rows.findIndex((row, index) => row !== other.rows[index]);
  return at < 0 ? undefined : a.grid.rowNumbers[Math.min(longer.rows[at], other.rows[at] ?? Infinity)];
}

/** The file's table. Where today's rules find other rows or columns than were stored, the person is asked. */
export function findAsStored(grid: Grid, file: StoredFile, recipe: Recipe, ask: Ask, find: Find): FoundTable | null {
  const { pinned, account, columns: positions } = file;
  if (!pinned || !account || positions?.length !== recipe.columns.length || grid.fields) return find(ask);
  const stored = pinnedTable(grid, account, positions, recipe, find);
  if (!stored) return find(ask);
  const doubts: Doubt<string>[] = [];
  const today = find((doubt) => (doubts.push(doubt), doubt.formerly));
  // It is looked for again only where an answer takes another turn.
  const asAnswered = (): FoundTable | null =>
    doubts.every((doubt) => ask(doubt) === doubt.formerly) ? today : find(ask);

  const row = today ? firstDifferingRow(stored, today) : undefined;
  const headers = ({ columns }: FoundTable): string[] => columns.map(({ position }) => String(position));
  const isKnown = ({ position, header }: FoundTable["columns"][number]): boolean => {
    const column = recipe.columns[positions.indexOf(position)];
    return header === "" ? column.header === "" : headersOf(column).includes(headerKey(header));
  };
  const hasSameColumns = today && String(headers(today)) === String(headers(stored)) && today.columns.every(isKnown);
  if (hasSameColumns && row === undefined) return asAnswered();
  const difference = row === undefined ? "it finds other columns" : `the rows differ from row ${row} on`;
  return keepsStored(ask, "rows", difference, { row }) ? stored : asAnswered();
}

/** A column that was stored as text stays so, though its values can now be read, unless the person says otherwise. */
export function decideAsStored(saved: RecipeColumn, parts: ColumnPart[], overrides: Overrides): Decision {
  const decide = (column: RecipeColumn): Decision => decideColumn(column, parts, overrides);
  const { storedAsText, ...column } = saved;
  const today = decide(column);
  if (!storedAsText || parts.length === 0 || !parts.every(({ recorded }) => recorded)) return today;
  const { name, type } = today.column;
  if (type === TEXT) return today;
  if (
    !keepsStored(parts[0].ask, `column ${name}`, `${name} holds ${valuesLabel(type)}, where it held text`, {
      column: name,
    })
  )
    return today;
  return { ...decide({ ...column, undecided: false }), column: saved };
}
