import type { Overrides } from "../../model/recipe.ts";
import { quote, type Grid } from "../grid/grid.ts";
import type { Ask } from "./asking.ts";
import type { TableLayout } from "./body.ts";
import { chooseBlock, type Chosen, type TableHints } from "./choose-block.ts";
import { findHeader, headerAround, isYear, namesRunOfPeriods, type HeaderPlace } from "./header.ts";
import { linesFrom, regionOf, valueColumns, type RowSample } from "./region.ts";

const LINES_SEARCHED = 200;

function placeHeader(grid: Grid, lines: RowSample[], overrides: Overrides, known: ReadonlySet<string>): HeaderPlace {
  const found = findHeader(grid, lines, known);
  if (overrides.range) {
    const count = found.index === 0 ? found.count : headerAround(grid, lines, 0).count;
    return { index: 0, count: overrides.headerRows ?? count };
  }
  const count = overrides.headerRows ?? found.count;
  // Header rows that were not found are those above, once the row below is plainly data.
  const below = lines.slice(found.index + Math.max(1, found.count), found.index + count);
  const firstData = below.findIndex(({ entries }) => entries.some(({ isValue }) => isValue));
  return { index: Math.max(0, found.index - (firstData < 0 ? 0 : below.length - firstData)), count };
}

/** Where the table stands, or null if the grid holds nothing there. */
export function findLayout(grid: Grid, overrides: Overrides, sought: TableHints): (TableLayout & Chosen) | null {
  const { block, blocks }: Chosen = overrides.range ? { blocks: [] } : chooseBlock(grid, sought);
  const excelTable = block?.excelTable;
  const region = block?.region ?? regionOf(grid, overrides.range);
  const lines = linesFrom(region, region.start, LINES_SEARCHED);
  if (lines.length === 0) return null;

  const pinnedHeader = sought.headerRows;
  const pinned = lines.findIndex(({ row }) => grid.rowNumbers[row] === pinnedHeader?.[0]);
  let place: HeaderPlace;
  if (excelTable) place = { index: 0, count: overrides.headerRows ?? Math.min(1, excelTable.headerRows) };
  else if (pinnedHeader && pinned >= 0) place = { index: pinned, count: pinnedHeader.length };
  else {
    const skipped = Math.max(
      0,
      lines.findIndex(({ row }) => row === block?.from),
    );
    const { index, count } = placeHeader(grid, lines.slice(skipped), overrides, sought.headers);
    place = { index: skipped + index, count };
  }

  const header = lines.slice(place.index, place.index + place.count);
  return {
    region,
    header,
    block,
    blocks,
    titles: lines.slice(0, place.index),
    bodyStart: header.length > 0 ? header[header.length - 1].row + 1 : lines[place.index].row,
    keepAllRows: overrides.keepAllRows,
    bounded: excelTable !== undefined || overrides.range?.lastRow !== undefined,
    declaredTotalsFrom: excelTable ? excelTable.range.lastRow - excelTable.totalRows + 1 : Infinity,
  };
}

const isRecent = (year: number): boolean => year > 2004 && year < 2040;

/** "Rent, 2000" in a file with no header looks just like "Region, 2026" in one that has it. */
export function withHeaderSettled<T extends TableLayout>(layout: T, ask: Ask): T {
  const { region, header, bodyStart } = layout;
  if (header.length !== 1 || namesRunOfPeriods(region.grid, header[0])) return layout;
  const [{ row, entries }] = header;
  const year = entries.find((entry) => isYear(entry) && !isRecent(Number(entry.text)));
  if (!year) return layout;
  const values = valueColumns(linesFrom(region, bodyStart, 12));
  if (entries.some(({ column, isValue }) => !isValue && values.has(column))) return layout;

  const number = region.grid.rowNumbers[row];
  const answer = ask({
    id: "header:years",
    holds: "recipe",
    formerly: "header",
    row: number,
    message: `Is row ${number} the header? Its ${quote(year.text)} could be a year or an amount.`,
    choices: [
      { value: "header", label: "It is the header" },
      { value: "data", label: "It is data" },
    ],
  });
  return answer === "header" ? layout : { ...layout, header: [], bodyStart: row };
}
