import type { LeftOutReason } from "../../model/recipe.ts";
import type { Ask } from "../asking.ts";
import { NO_CELL, type Grid } from "../grid.ts";
import type { DecimalMark } from "../values/number.ts";
import { quote } from "../wording.ts";
import { firstNoteRow, thinLastLines } from "./footer.ts";
import { Ledger } from "./ledger.ts";
import { headerKey, lineAt, linesFrom, nextFilled, type Line, type Region } from "./region.ts";
import { TotalJudge, totalLabel, type TotalRow } from "./totals.ts";
import { lastCaptionRow } from "./units.ts";

export interface Layout {
  region: Region;
  titles: Line[];
  header: Line[];
  /** The first stored row below the titles and the header. */
  bodyStart: number;
  /** Whether the workbook or the person has said where the table ends, so that it has no notes. */
  bounded: boolean;
  /** The sheet's number for the first of an Excel table's own total rows. */
  declaredTotalsFrom: number;
  keepAllRows?: boolean;
  /** What a person has said of a stored row. It wins over every guess and question. */
  decided?(row: number): LeftOutReason | "data" | undefined;
}

export interface Body {
  /** The stored rows that are data. */
  rows: Uint32Array;
  ledger: Ledger;
  totals: TotalRow[];
  doubtfulTotals: number[];
}

function sameBytes({ bytes, offsets }: Grid, one: number, other: number): boolean {
  const length = offsets[one + 1] - offsets[one];
  if (length !== offsets[other + 1] - offsets[other]) return false;
  for (let at = 0; at < length; at++) if (bytes[offsets[one] + at] !== bytes[offsets[other] + at]) return false;
  return true;
}

function repeatsAny(region: Region, row: number, first: number, lines: Line[]): boolean {
  for (const { entries } of lines) {
    if (!sameBytes(region.grid, first, entries[0].cell)) continue;
    const own = lineAt(region, row).entries;
    if (own.length === entries.length && own.every(({ text }, index) => text === entries[index].text)) return true;
  }
  return false;
}

/** Sorts every row of the grid into header, data, or left out with a reason. */
export function readBody(layout: Layout, likelyMark: DecimalMark, ask: Ask): Body {
  const { region, header, bodyStart } = layout;
  const { grid } = region;
  const rows = new Uint32Array(Math.max(0, region.end - bodyStart));
  const sample = linesFrom(region, bodyStart, 200);
  const headerWidth = Math.max(0, ...header.map(({ entries }) => entries.length));
  const thin = thinLastLines(region, bodyStart, sample, headerWidth);
  const notesFrom = layout.bounded ? region.end : firstNoteRow(region, thin, sample);
  let lastFullRow = (thin[0]?.row ?? region.end) - 1;
  while (lastFullRow > bodyStart && nextFilled(region, lastFullRow) === NO_CELL) lastFullRow--;
  const judge = new TotalJudge(region, rows, sample, likelyMark);
  // In a narrow table, a row that equals a heading may well be data.
  const repeatedHeader = headerWidth > 1 ? header : [];
  const repeatedTitles = headerWidth > 2 ? layout.titles.slice(0, 5) : [];
  const lastCaption = header.length > 0 ? lastCaptionRow(grid, sample) : -1;
  let count = 0;
  let belowLastTotal = false;

  function reasonFor(row: number): LeftOutReason | undefined {
    const first = row >= region.start && row < region.end ? nextFilled(region, row) : NO_CELL;
    if (first === NO_CELL) return nextFilled(wholeWidth, row) === NO_CELL ? "blank" : "outside-range";
    if (row < bodyStart) return header.some((line) => line.row === row) ? undefined : "title";
    const decided = layout.decided?.(row) ?? (layout.keepAllRows ? "data" : undefined);
    const reason = decided === "data" ? undefined : (decided ?? guessedReason(row, first));
    if (!reason) rows[count++] = row;
    return reason;
  }

  function guessedReason(row: number, first: number): LeftOutReason | undefined {
    if (row <= lastCaption) return "note";
    if (repeatsAny(region, row, first, repeatedHeader)) return "repeated-header";
    if (repeatsAny(region, row, first, repeatedTitles)) return "title";

    const label = totalLabel(region, row, first);
    const place =
      grid.rowNumbers[row] >= layout.declaredTotalsFrom ? "declared" : row >= lastFullRow ? "last" : "inside";
    if ((label !== NO_CELL || place !== "inside") && judge.isTotal(row, label, count, place)) {
      belowLastTotal = place === "last" && !layout.bounded;
      return "total";
    }
    if (judge.lookalikes.includes(row) && isSaidToBeTotal(row)) return "total";
    if (row >= notesFrom || (belowLastTotal && !lineAt(region, row).entries[0].isValue)) return "note";
    return undefined;
  }

  function isSaidToBeTotal(row: number): boolean {
    const [{ text }] = lineAt(region, row).entries;
    const number = grid.rowNumbers[row];
    const answer = ask({
      id: `total:${headerKey(text)}`,
      holds: "recipe",
      formerly: "data",
      row: number,
      message: `Is row ${number} (${quote(text)}) a total? It equals the sum of the rows above it.`,
      choices: [
        { value: "total", label: "Leave it out" },
        { value: "data", label: "Keep it" },
      ],
    });
    return answer === "total";
  }

  const wholeWidth = { ...region, firstColumn: 1, lastColumn: Infinity };
  const ledger = new Ledger(grid);
  for (let row = 0; row < grid.rowNumbers.length; row++) ledger.enter(row, reasonFor(row));
  const leadingTotal = judge.isLeadingTotal(count);
  if (leadingTotal) ledger.amend(rows[0], "total");
  return {
    rows: rows.subarray(leadingTotal ? 1 : 0, count),
    ledger,
    totals: judge.totals,
    doubtfulTotals: judge.doubtful,
  };
}
