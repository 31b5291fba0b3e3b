import { newRecipe } from "../model/recipe.ts";
import { createReader } from "./reader.ts";

const SAMPLE = `id,day,name,amount
1,2026-07-01,Ann 1,1.50
2,2026-07-02,Zoë 2,20.25
3,2026-07-03,Sam 3,300.00
`;

async function read(name: string, bytes: Blob, sheet: string | null): Promise<void> {
  const reading = createReader().start();
  const { blob, sha256 } = await reading.copy(bytes, name);
  const file = { name, blob, sha256, size: blob.size, sheet, importedAt: new Date(0).toISOString() };
  await reading.plan([file], newRecipe(sheet, {}));
  await reading.nextBatch();
}

/** Reads a few rows, so that the patterns and functions that every file needs are compiled before the first one comes. */
export async function warmUp(): Promise<void> {
  await read("sample.csv", new Blob([SAMPLE]), null);
  const { writeWorkbook } = await import("./xlsx-writer/write.ts");
  const rows = [
    { cells: [{ text: "name" }, { text: "day" }, { text: "amount" }] },
    { cells: [{ text: "Ann" }, { number: "46204", style: { format: "yyyy-mm-dd" } }, { number: "1.5" }] },
  ];
  await read("sample.xlsx", await writeWorkbook([{ name: "Sample", widths: [9, 9, 9], rows: [rows] }]), "Sample");
}
