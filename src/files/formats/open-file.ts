import type { Notice, Overrides, SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Grid } from "../grid/grid.ts";
import { checkFileSize } from "../grid/limits.ts";
import { sheetGrid } from "../grid/sheet-grid.ts";
import type { Workbook } from "../grid/sheet.ts";
import type { FileToRead } from "../reading.ts";
import type { DecodedText, KnownEncoding } from "../text/encoding.ts";
import { textGrid } from "../text/text-grid.ts";
import type { Inflate } from "../workbook/inflate.ts";
import { formatOf } from "./format.ts";
import { decodeMarkup } from "./markup/decoded.ts";
import { openWorkbook, readWithoutSheets } from "./readers.ts";

/** Of an XML workbook that is not plain UTF-8. It keeps its bytes, since another encoding may be chosen for it. */
interface OtherEncoding extends Omit<DecodedText, "utf8"> {
  bytes: Uint8Array;
}

/** Every format arrives here as one of the two: with sheets, or without. A text file's bytes serve once, since scanning overwrites them. */
export type OpenFile = { workbook: Workbook; xml?: OtherEncoding } | { workbook?: undefined; bytes: Uint8Array };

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

export async function openFile(
  bytes: Uint8Array,
  name: string,
  inflate?: Inflate,
  known: KnownEncoding = {},
): Promise<OpenFile> {
  const format = formatOf(bytes, name);
  const decoded = format === "spreadsheet-xml" || format === "flat-ods" ? decodeMarkup(bytes, name, known) : undefined;
  const workbook = await openWorkbook(format, decoded?.utf8 ?? bytes, name, inflate);
  if (!workbook) return { bytes };
  if (!decoded?.notices.length) return { workbook };
  return { workbook, xml: { bytes, encoding: decoded.encoding, notices: decoded.notices } };
}

export async function gridOf(
  file: OpenFile,
  { name, sheet, text, usualEncoding, recorded }: FileToRead,
  overrides: Overrides,
  onProgress: (fraction: number) => void,
): Promise<FileGrid> {
  const encoding = { stored: text?.encoding, chosen: overrides.encoding, usual: usualEncoding };
  if (file.workbook && file.xml && Object.values(encoding).some(Boolean))
    file = await openFile(file.xml.bytes, name, undefined, encoding);
  if (file.workbook) {
    const grid = sheetGrid(await file.workbook.readSheet(sheet ?? "", onProgress), name);
    return {
      grid,
      text: file.xml && { encoding: file.xml.encoding, delimiter: "" },
      notices: file.xml?.notices ?? [],
    };
  }
  const format = formatOf(file.bytes, name);
  const read = await readWithoutSheets(format, file.bytes, name, { encoding, recorded: recorded === true, onProgress });
  return (
    read ??
    textGrid(
      file.bytes,
      name,
      { encoding, recorded, delimiter: overrides.delimiter ?? (text?.delimiter || undefined) },
      onProgress,
    )
  );
}
