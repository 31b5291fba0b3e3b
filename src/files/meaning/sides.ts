import type { Recipe } from "../../model/recipe.ts";
import { cellAt, kindOf, NO_CELL, textOf, type Grid } from "../grid/grid.ts";
import { meaningAt, mentions, type AccountSide } from "../grid/meaning.ts";
import { revised } from "../grid/rewrite.ts";
import { CellKind } from "../grid/sheet.ts";
import type { Ask } from "../table/asking.ts";
import { cellsOf, type FoundTable } from "../table/table.ts";
import { matchColumns, type ColumnMatch } from "../typing/match-columns.ts";

const QUESTION = "debit-credit:";

interface DebitCreditSides {
  marked: Set<AccountSide>;
  hasUnmarked: boolean;
  hasNegative: boolean;
  /** The first file that marks a side. */
  file: number;
}

function isAmount(grid: Grid, cell: number): boolean {
  return cell !== NO_CELL && kindOf(grid, cell) === CellKind.Number && textOf(grid, cell) !== "0";
}

function sidesOf({ inFiles }: ColumnMatch, tables: FoundTable[]): DebitCreditSides {
  const sides: DebitCreditSides = { marked: new Set(), hasUnmarked: false, hasNegative: false, file: 0 };
  tables.forEach((table, file) => {
    const { grid } = table;
    for (const cell of inFiles[file] && grid.kinds ? cellsOf(table, inFiles[file]) : []) {
      if (!isAmount(grid, cell)) continue;
      const side = meaningAt(grid, cell)?.side;
      if (side && sides.marked.size === 0) sides.file = file;
      if (side) sides.marked.add(side);
      else sides.hasUnmarked = true;
      sides.hasNegative ||= textOf(grid, cell).startsWith("-");
    }
  });
  return sides;
}

/** A column that is all on one side adds up as it is, and its "Cr" may be crores. */
function hasBothSides({ marked, hasUnmarked, hasNegative }: DebitCreditSides): boolean {
  return marked.size === 2 || (marked.size === 1 && hasUnmarked && !hasNegative);
}

/** Total rows are signed too, so that they add up. Where only one side is marked, the rest are on the other. */
function negate(
  texts: Map<number, string>,
  { grid, rows }: FoundTable,
  position: number,
  negative: AccountSide,
  sides: DebitCreditSides,
): void {
  const negatesUnmarked = hasBothSides(sides) && !sides.marked.has(negative);
  for (let row = 0; row < grid.rowNumbers.length; row++) {
    const cell = cellAt(grid, row, position);
    if (!isAmount(grid, cell)) continue;
    const side = meaningAt(grid, cell)?.side;
    if (side ? side !== negative : !negatesUnmarked || row < rows[0]) continue;
    const text = textOf(grid, cell);
    texts.set(cell, text.startsWith("-") ? text.slice(1) : `-${text}`);
  }
}

/**
 * The files with the signs that their number formats show as Dr and Cr. It comes before their tables are found in
 * earnest, since totals add up only with the signs.
 */
export function withSides<Parsed extends { grid: Grid }>(
  parsed: Parsed[],
  recipe: Recipe,
  asks: Ask[],
  findTable: (file: Parsed, ask: Ask) => FoundTable,
): Parsed[] {
  if (!parsed.some(({ grid }) => mentions(grid, "side"))) return parsed;
  const tables = parsed.map((file) => findTable(file, ({ choices }) => choices[0].value));
  const columns = matchColumns(recipe.columns, tables)
    .map((match) => ({ ...match, sides: sidesOf(match, tables) }))
    .filter(({ sides }) => sides.marked.size > 0);
  const texts = parsed.map(() => new Map<number, string>());
  for (const { column, inFiles, sides } of columns) {
    const id = QUESTION + (column.header || column.position);
    // A month that has only credits follows the rule of the months before.
    if (!hasBothSides(sides) && recipe.answers?.[id] === undefined) continue;
    const negative = asks[sides.file]({
      id,
      holds: "recipe",
      formerly: "neither",
      column: column.name,
      message: `${column.name} tells debits from credits only by Dr and Cr in its number format. Which are negative?`,
      choices: [
        { value: "credit", label: "Credits (Cr)" },
        { value: "debit", label: "Debits (Dr)" },
        { value: "neither", label: "Neither: take the numbers as stored" },
      ],
    });
    if (negative === "neither") continue;
    inFiles.forEach((found, file) => {
      for (const position of found ? (found.gathers ?? [found.position]) : [])
        negate(texts[file], tables[file], position, negative, sides);
    });
  }
  return parsed.map((file, index) => ({ ...file, grid: revised(file.grid, texts[index]) }));
}
