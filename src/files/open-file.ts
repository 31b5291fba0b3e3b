import type { Notice, Overrides, SourceFile } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import { formatOf } from "./format.ts";
import { openWorkbook, readWithoutSheets } from "./formats/readers.ts";
import type { Grid } from "./grid.ts";
import { checkFileSize } from "./limits.ts";
import { sheetGrid } from "./sheet-grid.ts";
import { textGrid } from "./text/text-grid.ts";
import type { Inflate } from "./workbook/inflate.ts";
import type { Workbook } from "./workbook/sheet.ts";

/** Every format arrives here as one of the two: with sheets, or without. A text file's bytes serve once, since scanning overwrites them. */
export type OpenFile = { workbook: Workbook } | { workbook?: undefined; bytes: Uint8Array };

export interface FileGrid {
  grid: Grid;
  /** The delimiter is empty for text that has none: HTML and JSON. */
  text?: SourceFile["text"];
  notices: Notice[];
}

export async function bytesOf(file: Blob, name: string): Promise<Uint8Array<ArrayBuffer>> {
  checkFileSize(name, file.size);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    const message = `${name} could not be opened: it is a folder, or has moved or changed since it was picked. Pick the file again.`;
    throw new Refusal("unreadable-file", message, { cause });
  }
}

export async function openFile(bytes: Uint8Array, name: string, inflate?: Inflate): Promise<OpenFile> {
  const workbook = await openWorkbook(formatOf(bytes, name), bytes, name, inflate);
  return workbook ? { workbook } : { bytes };
}

export async function gridOf(
  file: OpenFile,
  { name, sheet, text }: Pick<SourceFile, "name" | "sheet" | "text">,
  overrides: Overrides,
  onProgress: (fraction: number) => void,
): Promise<FileGrid> {
  if (file.workbook) {
    const grid = sheetGrid(await file.workbook.readSheet(sheet ?? "", onProgress), name);
    return { grid: { ...grid, hiddenColumns: await file.workbook.hiddenColumns(sheet ?? "") }, notices: [] };
  }
  const format = formatOf(file.bytes, name);
  const read = await readWithoutSheets(format, file.bytes, name, { encoding: overrides.encoding, onProgress });
  return (
    read ??
    textGrid(
      file.bytes,
      name,
      { encoding: overrides.encoding, delimiter: overrides.delimiter ?? text?.delimiter },
      onProgress,
    )
  );
}
