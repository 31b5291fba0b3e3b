import type { Overrides } from "../../model/recipe.ts";
import type { Grid } from "../grid.ts";
import type { ExcelTable } from "../workbook/sheet.ts";
import type { Layout } from "./body.ts";
import { findHeader, headerAround, type HeaderPlace } from "./header.ts";
import { headerKey, linesFrom, regionOf, type Line } from "./region.ts";

const LINES_SEARCHED = 200;

/** The one with most of the recipe's headers, else the first on the sheet. */
function chooseExcelTable(grid: Grid, known: ReadonlySet<string>): ExcelTable | undefined {
  const ranked = grid.tables.map((table) => {
    const region = regionOf(grid, table.range);
    const entries = linesFrom(region, region.start, 1)[0]?.entries ?? [];
    return { table, entries, matches: entries.filter(({ text }) => known.has(headerKey(text))).length };
  });
  ranked.sort(
    ({ matches, table: { range } }, other) =>
      other.matches - matches ||
      range.firstRow - other.table.range.firstRow ||
      range.firstColumn - other.table.range.firstColumn,
  );
  return ranked.find(({ entries }) => entries.length > 0)?.table;
}

function placeHeader(grid: Grid, lines: Line[], overrides: Overrides, known: ReadonlySet<string>): HeaderPlace {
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

/**
 * Where the table stands, or null if the grid holds nothing there. `pinnedHeader` is the header's row numbers from an
 * earlier reading of the same file, which must not move as the recipe learns new headers.
 */
export function findLayout(
  grid: Grid,
  overrides: Overrides,
  known: ReadonlySet<string>,
  pinnedHeader?: readonly number[],
): (Layout & { excelTable?: ExcelTable }) | null {
  const excelTable = overrides.range ? undefined : chooseExcelTable(grid, known);
  const region = regionOf(grid, overrides.range ?? excelTable?.range);
  const lines = linesFrom(region, region.start, LINES_SEARCHED);
  if (lines.length === 0) return null;

  const pinned = lines.findIndex(({ row }) => grid.rowNumbers[row] === pinnedHeader?.[0]);
  let place: HeaderPlace;
  if (excelTable) place = { index: 0, count: overrides.headerRows ?? Math.min(1, excelTable.headerRows) };
  else if (pinnedHeader && pinned >= 0) place = { index: pinned, count: pinnedHeader.length };
  else place = placeHeader(grid, lines, overrides, known);

  const header = lines.slice(place.index, place.index + place.count);
  return {
    region,
    header,
    excelTable,
    titles: lines.slice(0, place.index),
    bodyStart: header.length > 0 ? header[header.length - 1].row + 1 : lines[place.index].row,
    keepAllRows: overrides.keepAllRows,
    bounded: excelTable !== undefined || overrides.range?.lastRow !== undefined,
    declaredTotalsFrom: excelTable ? excelTable.range.lastRow - excelTable.totalRows + 1 : Infinity,
  };
}
