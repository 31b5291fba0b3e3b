import { newRecipe } from "../model/recipe.ts";
import { createReader } from "./reader.ts";

const SAMPLE = `id,day,name,amount
1,2026-07-01,Ann 1,1.50
2,2026-07-02,Zoë 2,20.25
3,2026-07-03,Sam 3,300.00
`;

/** Reads a few rows, so that the patterns and functions that every file needs are compiled before the first one comes. */
export async function warmUp(): Promise<void> {
  const reading = createReader().start();
  const name = "sample.csv";
  const { blob, sha256 } = await reading.copy(new Blob([SAMPLE]), name);
  const file = { name, blob, sha256, size: blob.size, sheet: null, importedAt: new Date(0).toISOString() };
  await reading.plan([file], newRecipe(null, {}));
  await reading.nextBatch();
}
