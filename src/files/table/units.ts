import type { Grid } from "../grid/grid.ts";
import { isMissingMark } from "../values/words.ts";
import { isMark, valueColumns, type RowSample } from "./region.ts";

const MOST_CAPTION_ROWS = 3;
const UNIT =
  /^(\[.{1,20}\]|\(\D.{0,19}\)|(in )?(k?\p{Sc}|%|[TkM]?(USD|EUR|GBP|CHF)|kg|g|km|cm|mm|l|ml|h|min|pcs|°[CF]))$/u;
const CODE = /^(?=.*[\d_])\p{L}[\p{L}\d_.-]*$|^\p{Lu}{4,}$/u;

/** "", "kg", "EUR". */
function statesUnits(grid: Grid, { entries }: RowSample, below: RowSample[]): boolean {
  const columns = valueColumns(below);
  const words = entries.filter(({ cell }) => !isMissingMark(grid, cell));
  return (
    words.length > 0 && words.every(({ text, column, isValue }) => !isValue && columns.has(column) && UNIT.test(text))
  );
}

/** "Series", "KX3A", "KX3B": another word over each column of values. */
function statesCodes(grid: Grid, { entries }: RowSample, below: RowSample[]): boolean {
  const columns = valueColumns(below);
  const over = entries.filter((entry) => columns.has(entry.column) && !isMark(grid, entry));
  if (over.length < 2 || over.length < columns.size - 1 || entries.some(({ isValue }) => isValue)) return false;
  const codes = over.filter(({ text }) => CODE.test(text) || UNIT.test(text));
  const areDistinct = new Set(over.map(({ text }) => text)).size === over.length;
  return areDistinct && codes.length >= Math.max(2, over.length - 1);
}

/** "1", "2", "3" across the table. As data could count up too, they must be in brackets or not fit the labels' column. */
function numbersColumns({ entries }: RowSample, below: RowSample[]): boolean {
  const counts = entries.every(({ text }, index) => text === `${index + 1}` || text === `(${index + 1})`);
  if (!counts || entries.length < 3 || below.length < 2) return false;
  const [{ text, column }] = entries;
  const isLabelled = ({ entries: [first] }: RowSample): boolean => !first.isValue && first.column <= column;
  return text === "(1)" || (below.every(isLabelled) && (entries.length > 3 || !valueColumns(below).has(column)));
}

/** The last of the stored rows atop a table's lines that only give its columns' units, codes or numbers, or -1. */
export function lastCaptionRow(grid: Grid, lines: RowSample[]): number {
  let last = -1;
  for (const [index, line] of lines.slice(0, MOST_CAPTION_ROWS).entries()) {
    const below = lines.slice(index + 1);
    if (!statesUnits(grid, line, below) && !statesCodes(grid, line, below) && !numbersColumns(line, below)) break;
    last = line.row;
  }
  return last;
}
