import type { LeftOutReason, RowAccount } from "../../model/recipe.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { lowerBound } from "../grid/cells.ts";
import { lastRowNumberOf, NO_CELL } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import type { CellRange } from "../grid/sheet.ts";
import { nextFilled } from "../table/region.ts";
import { cellsOf, type FoundTable } from "../table/table.ts";
import { TEXT } from "../typing/column/column-type.ts";
import { convertColumn } from "../typing/column/convert.ts";
import type { Decision } from "../typing/decide.ts";
import type { SheetMark } from "./sheet-window.ts";
import { rangeOfCell } from "./traced-cells.ts";

type RowMark = Pick<SheetMark, "tone" | "label" | "reason">;

const REASON_WORDS: Record<LeftOutReason, string> = {
  title: "Title",
  blank: "Blank",
  total: "Total",
  note: "Note",
  "repeated-header": "Header again",
  "outside-range": "Out of range",
  chosen: "Left out",
  repeated: "In another file",
};

/** The ledger lists only the first runs of each reason. Past those, the row itself tells. */
function reasonOf(table: FoundTable, number: number, row: number): LeftOutReason | undefined {
  const { grid, ledger, region, totals } = table;
  const run = ledger.runs.find(({ firstRow, lastRow }) => firstRow <= number && number <= lastRow);
  if (run) return run.reason;
  if (grid.rowNumbers[row] !== number) return "blank";
  if (nextFilled({ ...region, firstColumn: 1, lastColumn: Infinity }, row) === NO_CELL) return "blank";
  if (row < region.start || row >= region.end || nextFilled(region, row) === NO_CELL) return "outside-range";
  if (table.decided?.(row) === "chosen") return "chosen";
  return totals.some((total) => total.row === row) ? "total" : undefined;
}

function rowMark(table: FoundTable, number: number): RowMark | undefined {
  const { grid, rows, header } = table;
  const row = lowerBound(grid.rowNumbers, number);
  if (grid.rowNumbers[row] === number) {
    if (rows[lowerBound(rows, row)] === row) return undefined;
    if (header.some((line) => line.row === row)) return { tone: "header", label: "Header" };
  } else if (row > 0 && lastRowNumberOf(grid, row - 1) >= number) {
    return { tone: "left-out", label: `Part of ${grid.rowNumbers[row - 1]}` };
  } else if (row === grid.rowNumbers.length) return undefined;
  const reason = reasonOf(table, number, row);
  return { tone: "left-out", label: reason ? REASON_WORDS[reason] : "Left out", reason };
}

function besideMarks({ grid, region }: FoundTable, block: CellRange): SheetMark[] {
  if (grid.fields) return [];
  const sides = [
    { firstColumn: 1, lastColumn: region.firstColumn - 1 },
    { firstColumn: region.lastColumn + 1, lastColumn: MAX_COLUMNS },
  ];
  return sides
    .filter(({ firstColumn, lastColumn }) => firstColumn <= lastColumn)
    .map((side) => ({ ...block, ...side, tone: "left-out", label: REASON_WORDS["outside-range"] }));
}

function misfitMarks(table: FoundTable, { column, parts }: Decision, block: CellRange): SheetMark[] {
  const part = parts.find((each) => each.table === table);
  const positions = part?.column.gathers ?? [part?.column.position ?? 0];
  const isInView = positions.some((position) => position >= block.firstColumn && position <= block.lastColumn);
  if (!part || column.type === TEXT || !isInView) return [];
  const [start, end] = [block.firstRow, block.lastRow + 1].map((number) =>
    lowerBound(table.rows, lowerBound(table.grid.rowNumbers, number)),
  );
  const label = `A column of ${valuesLabel(column.type)} cannot hold this, so it is read as NULL`;
  return [...cellsOf(table, part.column, start, end)].flatMap((cell): SheetMark[] => {
    if (
      convertColumn(table.grid, Int32Array.of(cell), column.type, part.way ?? ".", undefined, part.conventions).misfits
        .count === 0
    )
      return [];
    return rangeOfCell(table.grid, cell).map((range) => ({ ...range, tone: "misfit", label }));
  });
}

/** The header and the left-out rows down to `lastRow`, as far as a file's stored account lists them. */
export function recordedMarks(account: RowAccount | undefined, lastRow: number): SheetMark[] {
  const across = { firstColumn: 1, lastColumn: MAX_COLUMNS };
  const { headerRows = [], leftOut = [] } = account ?? {};
  const marks = [
    ...headerRows.map((row): SheetMark => ({
      ...across,
      firstRow: row,
      lastRow: row,
      tone: "header",
      label: "Header",
    })),
    ...leftOut.map(({ firstRow, lastRow, reason }): SheetMark => {
      return { ...across, firstRow, lastRow, tone: "left-out", label: REASON_WORDS[reason], reason };
    }),
  ];
  return marks.filter(({ firstRow }) => firstRow <= lastRow);
}

/** What the import makes of a block: its header rows, what it leaves out, and the values that do not fit. */
export function importMarks(table: FoundTable, decisions: Decision[], block: CellRange): SheetMark[] {
  const marks: SheetMark[] = [];
  for (let row = block.firstRow; row <= block.lastRow; row++) {
    const mark = rowMark(table.asFound ?? table, row);
    if (mark) marks.push({ firstRow: row, lastRow: row, firstColumn: 1, lastColumn: MAX_COLUMNS, ...mark });
  }
  return [...marks, ...besideMarks(table, block), ...decisions.flatMap((each) => misfitMarks(table, each, block))];
}
