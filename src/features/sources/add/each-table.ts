import type { FileToRead, Reading, SourcePlan } from "../../../files/reading.ts";
import type { Recipe } from "../../../model/recipe.ts";
import { tidyName } from "../source-name.ts";

/** The recipe of a new source for one of a sheet's tables. Its plan says how many there are. */
export function forTable(recipe: Recipe, number: number): Recipe {
  return { ...recipe, table: { number, count: number, headers: [] } };
}

/** Plans the tables that follow a sheet's first. Each plan's rows must be taken before the next is asked for. */
export async function* laterTables(
  reading: Reading,
  files: FileToRead[],
  recipe: Recipe,
  first: SourcePlan,
): AsyncGenerator<SourcePlan> {
  for (let number = 2; number <= (first.recipe.table?.count ?? 1); number++) {
    const plan = await reading.plan(files.slice(0, 1), forTable(recipe, number));
    // The other files may hold it in another place, so they go by the first one's headers.
    yield files.length > 1 ? reading.plan(files, plan.recipe) : plan;
  }
}

/** One of several tables is named for its title, where it has one. */
export function tableName({ table }: Recipe, sheetName: string): string {
  return table?.title ? tidyName(table.title) : sheetName;
}
