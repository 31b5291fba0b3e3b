import type { Recipe } from "../../model/recipe.ts";
import { counted } from "../../model/wording.ts";
import { isFilled, quote, textOf, type Grid } from "../grid/grid.ts";
import type { Ask } from "../table/asking.ts";
import { columnLabel, isLabelled } from "../table/headings.ts";
import { headerKey } from "../table/region.ts";
import { cellsOf, fileRowOf, type FoundTable, type TableColumn } from "../table/table.ts";
import { isMissingMark } from "../values/words.ts";

/** Undefined where the person wants them apart in this file. */
function mergedCells(table: FoundTable, kept: TableColumn, other: TableColumn, ask: Ask): Int32Array | undefined {
  const { grid } = table;
  const [cells, others] = [cellsOf(table, kept), cellsOf(table, other)];
  const holds = (cell: number): boolean => isFilled(grid, cell) && !isMissingMark(grid, cell);
  const clashes: number[] = [];
  others.forEach((cell, index) => {
    if (!isFilled(grid, cells[index]) || (holds(cell) && !holds(cells[index]))) cells[index] = cell;
    else if (holds(cell) && textOf(grid, cell).trim() !== textOf(grid, cells[index]).trim()) clashes.push(index);
  });
  if (clashes.length === 0) return cells;

  const [into, from, row] = [columnLabel(kept), columnLabel(other), fileRowOf(table, clashes[0])];
  const values = [cells, others].map((each) => quote(textOf(grid, each[clashes[0]]))).join(" and ");
  const answer = ask({
    id: `merge-clash:${headerKey(from)} into ${headerKey(into)}`,
    holds: "file",
    formerly: "apart",
    row,
    message: `${into} and ${from} are merged, but both hold a value in ${counted(clashes.length, "row")}, first ${values} in row ${row}. Which counts?`,
    choices: [
      { value: "apart", label: "Keep them apart in this file" },
      { value: "into", label: `Take ${into}` },
      { value: "from", label: `Take ${from === into ? `the second ${from}` : from}` },
    ],
  });
  if (answer === "from") for (const index of clashes) cells[index] = others[index];
  return answer === "apart" ? undefined : cells;
}

/** A type that the file declares for one column need not hold the other's values. */
function withCommonType(grid: Grid, ...[kept, other]: TableColumn[]): Grid {
  const { fields } = grid;
  if (!fields || fields[kept.position - 1].type === fields[other.position - 1].type) return grid;
  return { ...grid, fields: fields.with(kept.position - 1, { name: kept.header }) };
}

/** Makes one column of two. A file that has only `from` has it under the header of `into`. */
export function merge(
  table: FoundTable,
  { from, into }: { from: string; into: string },
  recipe: Recipe,
  ask: Ask,
): FoundTable {
  const kept = table.columns.find(isLabelled(into, recipe));
  const isFrom = isLabelled(from, recipe);
  const other = table.columns.find((column) => column !== kept && isFrom(column));
  if (!other) return table;
  const replacing = (old: TableColumn, next: TableColumn): TableColumn[] =>
    table.columns.flatMap((column) => (column === old ? [next] : column === other ? [] : [column]));
  if (!kept) return { ...table, columns: replacing(other, { ...other, header: into }) };

  const cells = mergedCells(table, kept, other, ask);
  if (!cells) return table;
  const gathers = [kept, other].flatMap((column) => column.gathers ?? column.position).sort((a, b) => a - b);
  const columns = replacing(kept, { ...kept, fills: [], cells, gathers });
  return { ...table, grid: withCommonType(table.grid, kept, other), columns };
}
