import { lowerBound } from "../grid/cells.ts";
import { NO_CELL } from "../grid/grid.ts";
import { isFigure, isMissingMark } from "../values/words.ts";
import type { Ask } from "./asking.ts";
import type { TableLayout } from "./body.ts";
import { lineAt, nextFilled, typicalWidth, valueColumns, type Region, type RowSample } from "./region.ts";
import { askIfNotes } from "./total-questions.ts";
import type { FoundTotals } from "./total-rows.ts";

const MOST_FOOTER_ROWS = 60;
const NOTE_START =
  /^([*†#©]+\s|\*+\p{L}|(notes?|sources?|quelle|hinweis|remarks?)\s*\d*\s*:|(generated|printed|exported|created|prepared|downloaded) (on|by|at|from)\b|page \d|end of |confidential\b|copyright\b|\(?\d[\d,]* (rows?|records?)\b)/iu;

/** The last rows of a region that are no more than half as full as the table's own. Notes can only be among them. */
export function thinLastLines(
  region: Region,
  bodyStart: number,
  sample: RowSample[],
  headerWidth: number,
): RowSample[] {
  const width = Math.max(typicalWidth(sample), sample.length < 8 ? headerWidth : 0);
  const lines: RowSample[] = [];
  for (let row = region.end - 1; row >= bodyStart && lines.length < MOST_FOOTER_ROWS; row--) {
    if (nextFilled(region, row) === NO_CELL) continue;
    const line = lineAt(region, row);
    const isThin = width > 1 ? line.entries.length * 2 <= width : NOTE_START.test(line.entries[0].text);
    if (!isThin) break;
    lines.unshift(line);
  }
  return lines;
}

/**
 * The row from which on the thin lines are notes. A thin row alone may be data with gaps, so there must be a sign:
 * it is set apart, reads as a note, or has words where the table has values.
 */
export function firstNoteRow(region: Region, thin: RowSample[], sample: RowSample[]): number {
  const body = sample.filter(({ row }) => row < (thin[0]?.row ?? 0));
  if (body.length === 0) return region.end;
  const columns = valueColumns(body);
  const longest = Math.max(...body.map(({ entries }) => entries[0].text.length));
  const blanksAreUsual = body.slice(1).filter(({ afterBlank }) => afterBlank).length * 3 > body.length;
  const isWords = ({ entries }: RowSample): boolean => entries.every(({ isValue }) => !isValue);

  for (const [index, line] of thin.entries()) {
    const [{ text }] = line.entries;
    const isProse = text.length > Math.max(30, longest * 1.5) && text.includes(" ");
    if (NOTE_START.test(text) || text.endsWith(":")) return line.row;
    if (!isWords(line)) continue;
    if (isProse || (line.afterBlank && !blanksAreUsual)) return line.row;
    if (line.entries.some(({ cell, column }) => columns.has(column) && !isMissingMark(region.grid, cell))) {
      return thin.slice(0, index).every(isWords) ? thin[0].row : line.row;
    }
  }
  return region.end;
}

/**
 * The notes among the last of `rows`: those from `notesFrom` on, and the short rows under the last total. Those that
 * hold an amount may be data, so a person is asked.
 */
export function notesAmong(
  { region, decided }: TableLayout,
  rows: Uint32Array,
  {
    totals,
    kept,
    notesFrom,
    thin,
    sample,
  }: FoundTotals & { notesFrom: number; thin: RowSample[]; sample: RowSample[] },
  ask: Ask,
): number[] {
  const { grid } = region;
  const totalRows = new Set(totals.slice(-MOST_FOOTER_ROWS).map(({ row }) => row));
  const last = [...rows.subarray(-MOST_FOOTER_ROWS)]
    .filter((row) => !totalRows.has(row))
    .map((row) => lineAt(region, row));
  const columns = valueColumns(sample.filter(({ row }) => row < notesFrom));
  const recordCount = lowerBound(rows, notesFrom) - totals.filter(({ row }) => row < notesFrom).length;
  const holdsAmount = ({ entries }: RowSample): boolean =>
    entries.some(({ cell, column, text }, at) => {
      const isFootnoteMark = at === 0 && entries.length > 1 && /^\d\d?$/.test(text);
      return columns.has(column) && isFigure(grid, cell) && !isFootnoteMark && text !== String(recordCount);
    });

  const total = totals.at(-1);
  const below =
    total && total.covers !== "some below" && total.row >= (rows.at(-MOST_FOOTER_ROWS) ?? 0)
      ? last.filter(({ row }) => row > total.row)
      : [];
  const isThin = ({ row }: RowSample): boolean => row >= (thin[0]?.row ?? Infinity);
  const areShort = total?.covers === "all above" && below.every(({ entries }) => entries.length < typicalWidth(sample));
  const areThin = below.every(isThin);
  const isFooter = (line: RowSample): boolean =>
    below.includes(line) && !line.entries[0].isValue && (areThin || (areShort && holdsAmount(line)));

  const notes = last.filter(
    (line) => !kept.has(line.row) && decided?.(line.row) !== "data" && (line.row >= notesFrom || isFooter(line)),
  );
  const doubts = notes.filter(holdsAmount);
  const areNotes =
    doubts.length === 0 ||
    askIfNotes(
      ask,
      doubts.map(({ row }) => grid.rowNumbers[row]),
      doubts[0].entries[0].text,
    );
  return notes.filter((line) => areNotes || !doubts.includes(line)).map(({ row }) => row);
}
