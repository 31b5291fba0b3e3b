import { isFilled, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";
import type { Ask } from "../table/asking.ts";
import { columnLabel } from "../table/headings.ts";
import { headerKey } from "../table/region.ts";
import { cellsOf, type FoundTable, type TableColumn } from "../table/table.ts";
import { namesIn } from "../values/months.ts";
import { isFigure } from "../values/words.ts";

/** The headers of the two columns that take the periods' place. */
export const UNPIVOTED = ["period", "value"];
const SAMPLE_ROWS = 200;

/** Adds cells that belong to no row. A heading may be made of several cells, so its own will not do. */
function withTexts(grid: Grid, texts: string[]): [Grid, firstCell: number] {
  const first = grid.rowStarts[grid.rowNumbers.length];
  const encoded = texts.map((text) => new TextEncoder().encode(text));
  const bytes = new Uint8Array(encoded.reduce((size, { length }) => size + length, grid.offsets[first]));
  const offsets = new Uint32Array(first + texts.length + 1);
  bytes.set(grid.bytes.subarray(0, grid.offsets[first]));
  offsets.set(grid.offsets.subarray(0, first + 1));
  encoded.forEach((text, at) => {
    bytes.set(text, offsets[first + at]);
    offsets[first + at + 1] = offsets[first + at] + text.length;
  });
  const kinds = grid.kinds && new Uint8Array(first + texts.length).fill(CellKind.Text);
  if (grid.kinds) kinds?.set(grid.kinds.subarray(0, first));
  const fields = grid.fields && [...grid.fields, ...UNPIVOTED.map((name) => ({ name }))];
  return [{ ...grid, bytes, offsets, kinds, ...(fields && { fields }) }, first];
}

function holdsFigures(table: FoundTable, column: TableColumn): boolean {
  const cells = cellsOf(table, column, 0, Math.min(SAMPLE_ROWS, table.rows.length));
  const filled = cells.filter((cell) => isFilled(table.grid, cell));
  return filled.filter((cell) => isFigure(table.grid, cell)).length * 2 > filled.length;
}

/** Figures beside the periods, such as a year's total, would count once for each period. The first column is a key. */
function roleOf(table: FoundTable, column: TableColumn, ask: Ask): "kept" | "left-out" | "period" {
  if (column === table.columns[0] || !holdsFigures(table, column)) return "kept";
  const label = columnLabel(column);
  return ask({
    id: `beside-periods:${periodPattern(label) ?? headerKey(label)}`,
    holds: "recipe",
    formerly: "kept",
    row: table.grid.rowNumbers[table.header[0]?.row ?? table.bodyStart],
    message: `What is ${label}? It holds figures, but its header is not written like the periods that are unpivoted.`,
    choices: [
      { value: "left-out", label: "A total: leave it out" },
      { value: "kept", label: "Repeat it for each period" },
      { value: "period", label: "One more period" },
    ],
  });
}

/** Makes a row of each filled cell under a period. The two new columns stand after the file's last. */
export function unpivot(table: FoundTable, headers: readonly string[], ask: Ask): FoundTable {
  const patterns = new Set(headers.flatMap((header) => periodPattern(header) ?? []));
  const isPeriod = ({ header }: TableColumn): boolean => patterns.has(periodPattern(header) ?? "");
  const roles = table.columns.map((column) => (isPeriod(column) ? "period" : roleOf(table, column, ask)));
  const periods = table.columns.filter((_, at) => roles[at] === "period");
  if (periods.length === 0) return table;

  const [grid, firstHeading] = withTexts(table.grid, periods.map(columnLabel));
  const wide = periods.map((column) => cellsOf(table, column));
  const [origins, headings, values]: number[][] = [[], [], []];
  for (let index = 0; index < table.rows.length; index++) {
    wide.forEach((cells, at) => {
      if (!isFilled(grid, cells[index])) return;
      origins.push(index);
      headings.push(firstHeading + at);
      values.push(cells[index]);
    });
  }
  const repeated = table.columns
    .filter((_, at) => roles[at] === "kept")
    .map((column) => {
      const cells = cellsOf(table, column);
      return { ...column, fills: [], cells: Int32Array.from(origins, (index) => cells[index]) };
    });
  const last =
    table.grid.fields?.length ?? Math.max(...table.columns.map((each) => each.gathers?.at(-1) ?? each.position));
  const gathers = periods.flatMap((column) => column.gathers ?? column.position);
  const made = [headings, values].map((cells, at) => {
    const place = { position: last + 1 + at, header: UNPIVOTED[at], gathers };
    return { ...place, fills: [], mergedAmounts: [], cells: Int32Array.from(cells) };
  });
  const rows = Uint32Array.from(origins, (index) => table.rows[index]);
  return { ...table, grid, rows, columns: [...repeated, ...made], evenWidth: undefined };
}

/** Not every language: a header has no day beside it to show that a short word is a month. */
const LOCALES = "en en-GB de de-AT fr es it pt nl sv da nb fi pl cs hu ro tr el ru id".split(" ");
let monthWords: Set<string> | undefined;

function isMonth(word: string): boolean {
  // Some languages shorten a month to its number, which would set 2026-10 apart from 2026-09.
  if (/^\d/.test(word)) return false;
  monthWords ??= new Set(LOCALES.flatMap((locale) => [...namesIn(locale)].map(([name]) => name)));
  return monthWords.has(word);
}

/**
 * What the headers of one run of periods have in common: "Jan 26 actual" and "February-2027 Actual" are both
 * "<month> <n> actual". A year, a quarter and a month differ, so that no sum of periods is taken for one.
 * Undefined for a header with no month and no number.
 */
export function periodPattern(header: string): string | undefined {
  const words = headerKey(header).match(/\p{L}+|\d+|%/gu) ?? [];
  const hasMonth = words.some(isMonth);
  const pattern = words.map((word) => {
    if (/^\d/.test(word)) return word.length > 2 && !hasMonth ? `<${word.length}>` : "<n>";
    return isMonth(word) ? "<month>" : word;
  });
  return pattern.some((word) => word.startsWith("<")) ? pattern.join(" ") : undefined;
}
