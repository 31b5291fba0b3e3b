import type { LeftOutReason, Notice, RowAccount } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import { columnLetters, lowerBound } from "../grid/cells.ts";
import { quote } from "../grid/grid.ts";
import { lineAt } from "./region.ts";
import { cellsOf, type FoundTable } from "./table.ts";
import type { TotalRow } from "./total-rows.ts";

/** The source's name for a column of the grid. */
export type NameOf = (position: number) => string;

const MOST_TOTALS = 100;
const LEFT_OUT: Partial<Record<LeftOutReason, string>> = {
  title: "above the header",
  note: "of notes",
  "repeated-header": "repeating the header",
  "outside-range": "outside the table's range",
  chosen: "as the import settings say",
};

function figuresOf(table: FoundTable, total: TotalRow, nameOf: NameOf): RowAccount["totals"] {
  const row = table.grid.rowNumbers[total.row];
  return total.figures.map(({ column, ...figure }) => ({
    column: nameOf(column),
    cell: columnLetters(column) + row,
    ...figure,
  }));
}

export function accountOf(table: FoundTable, nameOf: NameOf): RowAccount {
  return {
    headerRows: table.header.map(({ row }) => table.grid.rowNumbers[row]),
    leftOutCount: [...table.ledger.counts.values()].reduce((sum, amount) => sum + amount, 0),
    leftOut: table.ledger.runs,
    totals: table.totals
      .slice(-MOST_TOTALS)
      .flatMap((total) => figuresOf(table, total, nameOf))
      .slice(-MOST_TOTALS),
  };
}

export function leftOutNotices(table: FoundTable): Notice[] {
  const { grid, ledger } = table;
  return [...ledger.counts].flatMap(([reason, amount]) => {
    const runs = ledger.runs.filter((run) => run.reason === reason);
    if (!LEFT_OUT[reason]) return [];
    const row = runs[0].firstRow;
    const rows = runs.map(({ firstRow, lastRow }) => (firstRow === lastRow ? `${firstRow}` : `${firstRow}–${lastRow}`));
    const [{ text }] = lineAt(
      { ...table.region, firstColumn: 1, lastColumn: Infinity },
      lowerBound(grid.rowNumbers, row),
    ).entries;
    const message = `Left out ${counted(amount, "row")} ${LEFT_OUT[reason]}: ${amount === 1 ? "row" : "rows"} ${listSome(rows)} (${quote(text)}).`;
    return [{ code: `${reason}-left-out`, message, row }];
  });
}

export function totalNotices(table: FoundTable, nameOf: NameOf): Notice[] {
  const { totals, grid } = table;
  const notices: Notice[] = [];
  const last = totals.at(-1);
  if (last) {
    const rows = totals.map(({ row }) => grid.rowNumbers[row]);
    const what =
      totals.length === 1
        ? `the total in row ${rows[0]}`
        : `${counted(rows.length, "total")}, in rows ${listSome(rows.map(String))}`;
    const agreeing = figuresOf(table, last, nameOf).filter(({ agrees }) => agrees);
    const proof = listSome(agreeing.map(({ column, cell }) => `${column} adds up to the figure in ${cell}`));
    const rounding = totals.some(({ rounded }) => rounded.length > 0) ? " Some figures differ by rounding." : "";
    const message = `Left out ${what}${last.label && ` (${quote(last.label)})`}${proof && `: ${proof}`}.${rounding}`;
    notices.push({ code: "total-left-out", message, row: rows[0] });
  }
  const differing = totals.flatMap((total) =>
    figuresOf(table, total, nameOf)
      .filter(({ agrees }, at) => !agrees && !total.rounded.includes(total.figures[at].column))
      .map((figure) => ({ ...figure, row: grid.rowNumbers[total.row] })),
  );
  for (const { column, cell, stated, sum, row } of differing.slice(-5)) {
    const message = `The total in ${cell} is ${stated}, but the rows of ${column} add up to ${sum}. Check that no row is missing.`;
    notices.push({ code: "total-differs", message, column, row });
  }
  return notices;
}

/** Takes data rows out of a table that is already typed. It is changed in place, since the columns' parts hold it. */
export function leaveOut(
  table: FoundTable,
  reason: LeftOutReason,
  isLeftOut = (_index: number): boolean => true,
): void {
  const stays = (_: number, index: number): boolean => !isLeftOut(index);
  const rows = table.rows.filter(stays);
  for (const column of table.columns.filter(({ cells, fills }) => cells ?? fills.length > 0)) {
    Object.assign(column, { cells: cellsOf(table, column).filter(stays), fills: [] });
  }
  // An unpivoted row is there several times, and is left out only if all of them are.
  const isSettled = new Uint8Array(table.grid.rowNumbers.length);
  for (const row of rows) isSettled[row] = 1;
  const gone = table.rows.filter((row) => !isSettled[row] && (isSettled[row] = 1));
  table.ledger.amendAll(gone, reason);
  Object.assign(table, { rows, evenWidth: undefined });
}
