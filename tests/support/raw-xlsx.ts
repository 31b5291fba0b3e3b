import { readCell } from "../../src/files/grid/cells.ts";
import { openWorkbook } from "../../src/files/formats/formats.ts";
import { xlsxParts, zipParts } from "./xlsx.ts";

export const SHEET_PART = "xl/worksheets/sheet1.xml";

/** The parts of a workbook whose one sheet, Data, has the given XML for its rows. */
export function partsWithRows(rows: string, after = "") {
  const parts = xlsxParts([{ name: "Data", rows: [] }]);
  parts[SHEET_PART] = `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`;
  return parts;
}

export async function readData(file: Uint8Array | Record<string, string | Uint8Array>) {
  const workbook = await openWorkbook(file instanceof Uint8Array ? file : zipParts(file), "book.xlsx");
  return workbook.readSheet("Data");
}

/** Cells of the sheet Data, each as "type value". */
export async function shown(file: Parameters<typeof readData>[0], ...references: string[]) {
  const sheet = await readData(file);
  return references
    .map((ref) => readCell(sheet, ref))
    .map(({ type, value }) => (value === null ? type : `${type} ${value}`));
}
