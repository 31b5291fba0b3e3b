import { createReader } from "../../src/files/reader.ts";
import type { FileToRead, Reading, SourcePlan } from "../../src/files/reading.ts";
import { openQuestions, withAnswer, type Question } from "../../src/model/question.ts";
import { newRecipe, type Recipe } from "../../src/model/recipe.ts";
import type { Value } from "../../src/model/table.ts";

interface Settings {
  recipe?: Recipe;
  recorded?: true;
}

/** Reads files as one source, with no engine. `values` are those of its last column. */
export async function readFiles(contents: (string | Uint8Array)[], { recipe, recorded }: Settings = {}) {
  const reading = createReader().start();
  const files = [];
  for (const [index, content] of contents.entries()) {
    const name = `file${index + 1}`;
    const { blob, sha256, sheets } = await reading.copy(new Blob([content as BlobPart]), name);
    files.push({ blob, sha256, name, sheet: sheets?.[0].name ?? null, size: blob.size, importedAt: "", recorded });
  }
  return planned(reading, { files, recipe: recipe ?? newRecipe(files[0].sheet) });
}

async function planned(reading: Reading, source: { files: FileToRead[]; recipe: Recipe }): Promise<Read> {
  const plan = await reading.plan(source.files, source.recipe);
  const { id } = await reading.preview(source.files, source.recipe);
  const rows = await reading.previewRows(id, 0, 1000);
  return {
    ...plan,
    type: plan.table.columns.at(-1)?.type,
    values: rows.map((row) => row.at(-1)),
    asked: openQuestions(plan),
    answer: (value) =>
      planned(reading, withAnswer({ files: source.files, recipe: plan.recipe }, plan.questions[0], value)),
  };
}

interface Read extends SourcePlan {
  type: string | undefined;
  values: (Value | undefined)[];
  asked: Question[];
  /** Answers the first question, open or not, and reads again from the recipe that was saved. */
  answer(value: string): Promise<Read>;
}
