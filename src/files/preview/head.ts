import { Refusal } from "../../model/refusal.ts";
import { bytesOf } from "../formats/open-file.ts";
import { lowerBound } from "../grid/cells.ts";
import type { Grid } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { sheetGrid } from "../grid/sheet-grid.ts";
import { refusingDamage } from "../grid/unreadable.ts";
import type { FileToRead } from "../plan/members.ts";
import { readDelimited } from "../text/text-grid.ts";
import { inflate, type Inflate } from "../workbook/inflate.ts";
import { openXlsx } from "../workbook/xlsx.ts";
import { zipEntries, type ZipEntry } from "../workbook/zip.ts";
import { recordedMarks } from "./marks.ts";
import { cellsIn, shapeOf, type SheetShape, type SheetWindow } from "./sheet-window.ts";

/** A sheet down to `lastRow`, which is not its end. */
export type SheetHead = SheetShape & SheetWindow;

const MOST_ROWS = 100;
/** More than the sample in which a text's dialect is found, in UTF-16 too. */
const TEXT_BYTES = 320 * 1024;
const XML_BYTES = 128 * 1024;

/** The start of a part, cut after a whole `item` and closed with the end tags of `around`. */
async function* startOf(entry: ZipEntry, item: string, around: string[]): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder();
  let xml = "";
  for await (const piece of inflate(entry)) {
    xml += decoder.decode(piece, { stream: true });
    if (xml.length >= XML_BYTES) break;
  }
  const [items = "", prefix = ""] = new RegExp(`^.*</(\\w+:)?${item}>`, "s").exec(xml.slice(0, XML_BYTES)) ?? [];
  yield new TextEncoder().encode(items + around.map((tag) => `</${prefix}${tag}>`).join(""));
}

function cutting(cutsStrings: boolean): Inflate {
  return (entry) => {
    if (entry.size <= XML_BYTES) return inflate(entry);
    if (/worksheets\/[^/]+\.xml$/.test(entry.name)) return startOf(entry, "row", ["sheetData", "worksheet"]);
    return cutsStrings && entry.name.endsWith("sharedstrings.xml") ? startOf(entry, "si", ["sst"]) : inflate(entry);
  };
}

async function xlsxHead({ blob, name }: FileToRead, sheet: string): Promise<[Grid, rows: number]> {
  const entries = await zipEntries(await bytesOf(blob, name));
  const read = async (cutsStrings: boolean): Promise<Grid> =>
    sheetGrid(await (await openXlsx(entries, name, cutting(cutsStrings))).readSheet(sheet), name);
  // Shared strings are mostly stored in the order of their first use, so the first sheet starts with the first.
  const grid = await read(true).catch(() => read(false));
  return [grid, grid.rowNumbers.length];
}

async function textHead({ blob, name, text, recorded }: FileToRead): Promise<[Grid, rows: number]> {
  const { grid, notices } = readDelimited(await bytesOf(blob.slice(0, TEXT_BYTES), name), name, {
    encoding: { stored: text?.encoding },
    delimiter: text?.delimiter,
    recorded: recorded === true,
    onProgress: () => undefined,
  });
  if (blob.size <= TEXT_BYTES) return [grid, grid.rowNumbers.length];
  // The cut falls in the last row, or in a quoted field whose lines then pass for rows.
  const unclosed = notices.find(({ code }) => code === "unpaired-quotes")?.row;
  return [grid, (unclosed ? lowerBound(grid.rowNumbers, unclosed + 1) : grid.rowNumbers.length) - 1];
}

/**
 * The first rows of a stored xlsx or delimited file, to show while the whole is read. Null for other formats, and for
 * any fault, which reading the whole then reports. No checksum covers them, so they are never loaded.
 */
export async function readHead(file: FileToRead): Promise<SheetHead | null> {
  const { sheet, text } = file;
  if (sheet === null && text?.delimiter.length !== 1) return null;
  try {
    const [grid, rows] = await refusingDamage(file.name, () =>
      sheet === null ? textHead(file) : xlsxHead(file, sheet),
    );
    if (rows < 1) return null;
    const lastRow = grid.rowNumbers[Math.min(rows, MOST_ROWS) - 1];
    const cells = cellsIn(grid, { firstRow: 1, lastRow, firstColumn: 1, lastColumn: MAX_COLUMNS });
    return { ...shapeOf(grid), lastRow, cells, marks: recordedMarks(file.account, lastRow) };
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
