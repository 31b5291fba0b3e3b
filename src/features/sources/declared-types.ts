import * as v from "valibot";
import { misfitQuestionId } from "../../files/typing/misfits.ts";
import type { FileToRead, Reading, SourcePlan } from "../../files/reading.ts";
import { ColumnTypeSchema, type Recipe, type RecipeColumn } from "../../model/recipe.ts";
import { foldName } from "../../sql/names.ts";

type Declared = readonly { name: string; type?: string }[];

/** A column that has its declared type already is left alone, so that a Parquet file's values stay as they are. */
function withDeclaredTypes(columns: RecipeColumn[], declared: Declared): RecipeColumn[] {
  const types = new Map(declared.map(({ name, type }) => [foldName(name), type]));
  return columns.map((column) => {
    const type = types.get(foldName(column.name));
    return !v.is(ColumnTypeSchema, type) || (type === column.type && !column.undecided)
      ? column
      : { ...column, chosen: { type } };
  });
}

/** Plans a source's first files with the declared types. One that would lose a value is only remarked on. */
export async function planAsDeclared(
  reading: Reading,
  files: FileToRead[],
  recipe: Recipe,
  declared: Declared,
  place = files[0].name,
): Promise<{ plan: SourcePlan; remarks: string[] }> {
  const found = await reading.plan(files, recipe);
  const planWith = (columns: RecipeColumn[]): Promise<SourcePlan> => reading.plan(files, { ...found.recipe, columns });
  const typed = withDeclaredTypes(found.recipe.columns, declared);
  const plan = typed.some(({ chosen }) => chosen) ? await planWith(typed) : found;
  const misfits = typed.filter(
    (column) =>
      plan.notices.some((notice) => notice.code === "type-misfit" && notice.column === column.name) ||
      plan.questions.some(({ id }) => id === misfitQuestionId(column)),
  );
  if (misfits.length === 0) return { plan, remarks: [] };
  return {
    plan: await planWith(typed.map((column, at) => (misfits.includes(column) ? found.recipe.columns[at] : column))),
    remarks: misfits.map(
      ({ name, chosen }) =>
        `${name} in ${place} has values that its declared type, ${chosen?.type}, cannot hold, so its type was taken from its values.`,
    ),
  };
}
