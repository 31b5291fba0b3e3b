import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { readCell } from "../../../src/files/grid/cells.ts";
import { openWorkbook } from "../../../src/files/formats/formats.ts";

const FOLDER = "../shared/data/files";

interface Entry {
  file: string;
  expect: { refuse?: string; sheet: string; hidden_sheets?: string[]; cells: Record<string, string>[] };
}

describe("workbooks from other programs", () => {
  if (!fs.existsSync(FOLDER)) return test.skip("need ../shared, which is absent");
  const entries: Entry[] = JSON.parse(fs.readFileSync(`${FOLDER}/manifest.json`, "utf8"));

  test.each(entries.filter(({ file }) => /\.xls[xm]$/.test(file)))("$file", async ({ file, expect: wanted }) => {
    const opening = openWorkbook(fs.readFileSync(`${FOLDER}/${file}`), file);
    if (wanted.refuse) return expect(opening).rejects.toMatchObject({ code: wanted.refuse });
    const workbook = await opening;
    const sheets = await Promise.all(workbook.sheets.map(({ name }) => workbook.readSheet(name)));
    const sheet = sheets.find(({ name }) => name === wanted.sheet)!;
    for (const { ref, type, value } of wanted.cells) {
      const text = value === null ? null : String(type === "number" ? Number(Number(value).toPrecision(15)) : value);
      expect(readCell(sheet, ref), ref).toEqual({ type, value: text });
    }
    const hidden = workbook.sheets.filter((tab) => tab.hidden).map((tab) => tab.name);
    if (wanted.hidden_sheets) expect(hidden).toEqual(wanted.hidden_sheets);
  });
});
