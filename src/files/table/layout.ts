import type { Overrides } from "../../model/recipe.ts";
import type { Grid } from "../grid/grid.ts";
import type { Layout } from "./body.ts";
import { chooseBlock, type Chosen, type Sought } from "./choose-block.ts";
import { findHeader, headerAround, type HeaderPlace } from "./header.ts";
import { linesFrom, regionOf, type Line } from "./region.ts";

const LINES_SEARCHED = 200;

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

/** Where the table stands, or null if the grid holds nothing there. */
export function findLayout(grid: Grid, overrides: Overrides, sought: Sought): (Layout & Chosen) | null {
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
