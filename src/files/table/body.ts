import { LeftOutReasonSchema, type LeftOutReason } from "../../model/recipe.ts";
import { NO_CELL, sameBytes } from "../grid/grid.ts";
import type { DecimalMark } from "../values/number.ts";
import type { Ask } from "./asking.ts";
import { firstNoteRow, notesAmong, thinLastLines } from "./footer.ts";
import { RowLedger } from "./ledger.ts";
import { lineAt, linesFrom, nextFilled, typicalWidth, type Region, type RowSample } from "./region.ts";
import { announcesTotal, findTotals, type TotalRow } from "./total-rows.ts";
import { lastCaptionRow } from "./units.ts";

export interface TableLayout {
  region: Region;
  titles: RowSample[];
  header: RowSample[];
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
  ledger: RowLedger;
  totals: TotalRow[];
}

/** A row's reason is kept as its index here. */
const REASONS = [undefined, ...LeftOutReasonSchema.options];

function repeatsAny(region: Region, row: number, first: number, lines: RowSample[]): boolean {
  for (const { entries } of lines) {
    if (!sameBytes(region.grid, first, entries[0].cell)) continue;
    const own = lineAt(region, row).entries;
    if (own.length === entries.length && own.every(({ text }, index) => text === entries[index].text)) return true;
  }
  return false;
}

/** Sorts every row of the grid into header, data, or left out with a reason. */
export function readBody(layout: TableLayout, likelyMark: DecimalMark, ask: Ask): Body {
  const { region, header, bodyStart } = layout;
  const { grid } = region;
  const wholeWidth = { ...region, firstColumn: 1, lastColumn: Infinity };
  const sample = linesFrom(region, bodyStart, 200);
  const usualWidth = typicalWidth(sample);
  const headerWidth = Math.max(0, ...header.map(({ entries }) => entries.length));
  // In a narrow table, a row that equals a heading may well be data.
  const repeatedHeader = headerWidth > 1 ? header : [];
  const repeatedTitles = headerWidth > 2 ? layout.titles.slice(0, 5) : [];
  const lastCaption = header.length > 0 ? lastCaptionRow(grid, sample) : -1;
  const reasons = new Uint8Array(grid.rowNumbers.length);
  let rows = new Uint32Array(Math.max(0, region.end - bodyStart));
  let count = 0;
  let isAnnounced = false;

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
    isAnnounced ||= announcesTotal(region, row, first, usualWidth);
    return undefined;
  }

  function leaveOutTotalsAndNotes(): TotalRow[] {
    const thin = thinLastLines(region, bodyStart, sample, headerWidth);
    const notesFrom = layout.bounded ? region.end : firstNoteRow(region, thin, sample);
    const found = findTotals(layout, rows, { notesFrom, isAnnounced, likelyMark, ask });
    const notes = layout.bounded ? [] : notesAmong(layout, rows, { ...found, notesFrom, thin, sample }, ask);
    for (const { row } of found.totals) reasons[row] = REASONS.indexOf("total");
    for (const row of notes) reasons[row] = REASONS.indexOf("note");
    if (found.totals.length + notes.length > 0) rows = rows.filter((row) => reasons[row] === 0);
    return found.totals;
  }

  for (let row = 0; row < reasons.length; row++) {
    const reason = reasonFor(row);
    if (reason) reasons[row] = REASONS.indexOf(reason);
  }
  rows = rows.subarray(0, count);
  const totals = layout.keepAllRows ? [] : leaveOutTotalsAndNotes();
  const ledger = new RowLedger(grid);
  for (let row = 0; row < reasons.length; row++) ledger.enter(row, REASONS[reasons[row]]);
  return { rows, ledger, totals };
}
