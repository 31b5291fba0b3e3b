import type { Recipe, SourceFile } from "../../model/recipe.ts";
import type { RowRule } from "../../model/reshaping.ts";
import { parseReference } from "../grid/cells.ts";
import { cellAt, textOf, type Grid } from "../grid/grid.ts";
import type { TableLayout } from "./body.ts";
import { headingsOf, isLabelled } from "./headings.ts";
import { RowLedger } from "./ledger.ts";
import { headerKey } from "./region.ts";
import type { FoundTable } from "./table.ts";

/** Makes a table's `decided`, once its header is known. */
export type RowVerdicts = (layout: TableLayout) => TableLayout["decided"];

function positionOf(label: string, { region: { grid }, header }: TableLayout, recipe: Recipe): number | undefined {
  const headings = grid.fields?.map(({ name }, at) => [at + 1, name] as const) ?? [...headingsOf(grid, header)];
  const merged = recipe.overrides.merges?.filter(({ into }) => into === label).map(({ from }) => from) ?? [];
  for (const isIt of [label, ...merged].map((each) => isLabelled(each, recipe))) {
    const found = headings.find(([position, text]) => isIt({ header: text, position }));
    if (found) return found[0];
  }
  const letters = /^column_([A-Z]+)$/.exec(label)?.[1];
  return letters === undefined ? undefined : parseReference(`${letters}1`)?.column;
}

function testOf({ text, anyNumber }: RowRule, grid: Grid, position: number): (row: number) => boolean {
  const keyOf = (words: string): string => headerKey(anyNumber ? words.replace(/\d+/g, "0") : words);
  const key = keyOf(text);
  return (row) => keyOf(textOf(grid, cellAt(grid, row, position))) === key;
}

/** What was said of one row wins over the rules. */
export function decidingBy({ chosenRows = [] }: Pick<SourceFile, "chosenRows">, recipe: Recipe): RowVerdicts {
  const { rowRules = [] } = recipe.overrides;
  return (layout) => {
    if (chosenRows.length + rowRules.length === 0) return undefined;
    const { grid } = layout.region;
    const alone = new Map(chosenRows.map(({ row, keep }) => [row, keep]));
    const rules = rowRules.flatMap((rule) => {
      const position = positionOf(rule.column, layout, recipe);
      return position === undefined ? [] : [{ keep: rule.keep, fits: testOf(rule, grid, position) }];
    });
    return (row) => {
      const keep = alone.get(grid.rowNumbers[row]) ?? rules.findLast(({ fits }) => fits(row))?.keep;
      if (keep === undefined) return undefined;
      return keep ? "data" : "chosen";
    };
  };
}

/** A file of records has no body to read, so its rows are left out afterwards. */
export function withChosenRecords(table: FoundTable | null, deciding: RowVerdicts | undefined): FoundTable | null {
  const decided = table && deciding?.(table);
  if (!decided) return table;
  const ledger = new RowLedger(table.grid);
  const rows = table.rows.filter((row) => {
    const isLeftOut = decided(row) === "chosen";
    if (isLeftOut) ledger.amend(row, "chosen");
    return !isLeftOut;
  });
  return { ...table, rows, ledger, decided };
}
