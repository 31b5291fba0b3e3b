import type { Recipe, SourceFile } from "../../model/recipe.ts";
import type { Ask } from "../table/asking.ts";
import { isLabelled } from "../table/headings.ts";
import { headerKey } from "../table/region.ts";
import type { FoundTable } from "../table/table.ts";
import { headersOf } from "../typing/match-columns.ts";
import { fillDown } from "./fill-down.ts";
import { merge } from "./merge.ts";
import { unpivot, UNPIVOTED } from "./unpivot.ts";

/** The headers by which a file's table is looked for: those that the files have, not those that reshaping makes. */
export function knownHeaders({ columns, overrides: { unpivot: periods } }: Recipe): Set<string> {
  const headers = columns.flatMap(headersOf);
  return new Set(periods ? [...headers.filter((key) => !UNPIVOTED.includes(key)), ...periods.map(headerKey)] : headers);
}

/** Every value of the result is still a cell of the file, so it is typed, marked and traced like any other. */
export function reshape(asFound: FoundTable, recipe: Recipe, ask: Ask): FoundTable {
  const { merges = [], fillDown: labels = [], unpivot: periods } = recipe.overrides;
  const tests = labels.map((label) => isLabelled(label, recipe));
  let table = merges.reduce((merged, pair) => merge(merged, pair, recipe, ask), asFound);
  if (tests.length > 0) table = fillDown(table, (column) => tests.some((isIt) => isIt(column)));
  if (periods) table = unpivot(table, periods, ask);
  return table === asFound ? table : { ...table, asFound };
}

/** What a file keeps of the person's choices for it, and of where its reshaped columns came from. */
export function reshapingOf(
  { range, chosenRows }: Pick<SourceFile, "range" | "chosenRows">,
  { columns }: FoundTable,
): Pick<SourceFile, "range" | "chosenRows" | "gathered"> {
  const gathered = columns.flatMap(({ position, gathers }) => (gathers ? [{ position, from: gathers }] : []));
  return { ...(range && { range }), ...(chosenRows && { chosenRows }), ...(gathered.length > 0 && { gathered }) };
}
