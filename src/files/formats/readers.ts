import type { Workbook } from "../grid/sheet.ts";
import { refusingDamage } from "../grid/unreadable.ts";
import type { KnownEncoding } from "../text/encoding.ts";
import type { Inflate } from "../workbook/inflate.ts";
import { openBiff, openCompound, openZip } from "./containers.ts";
import type { Format } from "./format.ts";
import type { FileGrid } from "./open-file.ts";

export interface ReadOptions {
  encoding: KnownEncoding;
  /** The file was stored in format 1. */
  recorded: boolean;
  onProgress: (fraction: number) => void;
}

/** Undefined for a format that has no sheets. Every reader but that of xlsx is loaded when it is first needed. */
export function openWorkbook(
  format: Format,
  bytes: Uint8Array,
  name: string,
  inflate?: Inflate,
): Promise<Workbook | undefined> {
  return refusingDamage(name, async () => {
    if (format === "zip") return openZip(bytes, name, inflate);
    if (format === "compound") return openCompound(bytes, name);
    if (format === "biff") return openBiff(bytes, name);
    if (format === "flat-ods") return (await import("./markup/ods.ts")).openFlatOds(bytes, name);
    if (format !== "spreadsheet-xml") return undefined;
    return (await import("./markup/spreadsheet-xml.ts")).openSpreadsheetXml(bytes, name);
  });
}

/** Undefined for delimited text. */
export function readWithoutSheets(
  format: Format,
  bytes: Uint8Array,
  name: string,
  options: ReadOptions,
): Promise<FileGrid | undefined> {
  return refusingDamage(name, async () => {
    if (format === "parquet") return (await import("./records/parquet.ts")).readParquet(bytes, name, options);
    if (format === "json") return (await import("./records/json.ts")).readJson(bytes, name, options);
    if (format !== "html" && format !== "mhtml") return undefined;
    return (await import("./markup/html.ts")).readHtml(bytes, name, format === "mhtml", options);
  });
}
