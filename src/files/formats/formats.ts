import { Refusal } from "../../model/refusal.ts";
import { emptyFile } from "../grid/limits.ts";
import type { Workbook } from "../grid/sheet.ts";
import { FIND_THE_DATA, notXlsx, refusingDamage, SAVE_AS, UNPACK, unsupported } from "../grid/unreadable.ts";
import { readDelimited } from "../text/text-grid.ts";
import type { Inflate } from "../workbook/inflate.ts";
import { openXlsx } from "../workbook/xlsx.ts";
import { ofRows, ofSheets, ofXmlSheets, ofZip, rawFile, type OpenFile, type RawFile } from "./open-file.ts";

interface Format {
  /** Goes by content, since exports often carry the wrong extension. */
  sniff(file: RawFile): boolean;
  load(file: RawFile): OpenFile | Promise<OpenFile>;
}

type Sniff = Format["sniff"];

function bytesLike(pattern: RegExp): Sniff {
  return ({ head }) => pattern.test(head);
}

function textLike(pattern: RegExp): Sniff {
  // Without its zeros, the ASCII in UTF-16 reads as it does in any other encoding.
  return ({ head }) => pattern.test(head.replaceAll("\0", "").replace(/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, ""));
}

function hasPart(...names: (string | RegExp)[]): Sniff {
  return ({ parts }) =>
    parts.some((part) => names.some((name) => (typeof name === "string" ? name === part : name.test(part))));
}

function refuse(refusal: Refusal): never {
  throw refusal;
}

function notRead(what: string, wayOut: string, sniff: Sniff): Format {
  return { sniff, load: ({ name }) => refuse(unsupported(name, what, wayOut)) };
}

const IS_BUNDLE = "is a Whence bundle: a whole workspace, not a table. Choose Open bundle in the workspace menu.";

/* eslint-disable no-control-regex -- Binary formats begin with control characters. */
/** The first that fits counts. Every reader but those of xlsx and csv is loaded when it is first needed. */
const FORMATS: Format[] = [
  {
    sniff: ({ bytes, zip }) => bytes.length === 0 || zip?.length === 0,
    load: ({ name }) => refuse(emptyFile(name)),
  },
  notRead("a PDF document", FIND_THE_DATA, bytesLike(/^%PDF-/)),
  notRead(
    "an image",
    FIND_THE_DATA,
    bytesLike(/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp(heic|avif))/s),
  ),
  notRead("a SQLite database", SAVE_AS, bytesLike(/^SQLite format 3\0/)),
  notRead("a DuckDB database", SAVE_AS, bytesLike(/^.{8}DUCK.\0/s)),
  notRead("an Access database", SAVE_AS, bytesLike(/^.{4}Standard (Jet|ACE) DB\0/s)),
  notRead("an Arrow file", "Save it as Parquet or csv, and add that.", bytesLike(/^ARROW1\0/)),
  notRead("a compressed archive", UNPACK, bytesLike(/^(\W\x8b\W|7z\xbc\xaf|Rar!\W|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/s)),

  {
    // Before the other Office files, since a workbook may have one of them embedded.
    sniff: (file) =>
      file.stream !== undefined || bytesLike(/^\x09[\0\x02\x04\x08][\x04-\x10]\0.{2}[\x05\x10]\0/s)(file),
    load: async (file) =>
      ofSheets(file, await (await import("./legacy/xls.ts")).openXls(file.stream ?? file.bytes, file.name)),
  },
  notRead("a Word document", FIND_THE_DATA, hasPart(/^word\/document\d*\.xml$/, "worddocument")),
  notRead("a PowerPoint presentation", FIND_THE_DATA, hasPart("ppt/presentation.xml", "powerpoint document")),
  notRead("a Numbers, Pages or Keynote file", SAVE_AS, hasPart("index/document.iwa")),
  notRead("an Outlook message", "Save its attachment, and add that.", hasPart(/^__properties_version/)),
  notRead("an Office file with no workbook in it", FIND_THE_DATA, ({ isCompound = false }) => isCompound),
  {
    sniff: ({ parts }) => parts.includes("manifest.json") && parts.includes("runs.json"),
    load: ({ name }) => refuse(new Refusal("unsupported-file", `${name} ${IS_BUNDLE}`)),
  },
  {
    sniff: hasPart("xl/workbook.bin"),
    load: async (file) => ofZip(file, (await import("./legacy/xlsb.ts")).openXlsb),
  },
  {
    sniff: hasPart("content.xml"),
    load: async (file) => ofZip(file, (await import("./markup/ods.ts")).openOds),
  },
  {
    sniff: hasPart("_rels/.rels", "xl/workbook.xml"),
    load: (file) => ofZip(file, openXlsx),
  },
  notRead("a zip archive of other files", UNPACK, ({ zip }) => zip !== undefined),

  {
    sniff: bytesLike(/^PAR[1E](\x15|.{0,64}[\0-\x08])/s),
    load: async (file) => ofRows(file, (await import("./records/parquet.ts")).readParquet),
  },
  {
    sniff: textLike(/^<\?xml\s.*<(\w+:)?Workbook[\s>]|^<(\w+:)?Workbook\s/s),
    load: async (file) => ofXmlSheets(file, (await import("./markup/spreadsheet-xml.ts")).openSpreadsheetXml),
  },
  {
    sniff: textLike(/^<\?xml\s.*<office:document\s/s),
    load: async (file) => ofXmlSheets(file, (await import("./markup/ods.ts")).openFlatOds),
  },
  {
    sniff: textLike(
      /^(<[?!][^>]*>\s*)*<(!doctype html|(html|table|head|body|meta|style)[\s>])|^<[a-z!][^\n]*>.*<table[\s>]/is,
    ),
    load: async (file) => ofRows(file, (await import("./markup/html.ts")).readHtml),
  },
  {
    sniff: textLike(/^(?=[\w-]+:)(.*\r?\n){0,20}Content-Type:\s*multipart\/related/i),
    load: async (file) => ofRows(file, (await import("./markup/html.ts")).readWebArchive),
  },
  {
    // A csv file may open with a bracket too: [Date],[Amount].
    sniff: textLike(/^\{\s*("|\}|$)|^\[\s*([[{"]|\]\s*$|$)|^\[\s*(-?\d[\d.]*|null|true|false)\s*(,|\]\s*$)/),
    load: async (file) => ofRows(file, (await import("./records/json.ts")).readJson),
  },
];
/* eslint-enable no-control-regex */

/** What no format claims is read as delimited text. */
export function openFile(bytes: Uint8Array, name: string, inflate?: Inflate): Promise<OpenFile> {
  return refusingDamage(name, async () => {
    const file = await rawFile(bytes, name, inflate);
    return FORMATS.find(({ sniff }) => sniff(file))?.load(file) ?? ofRows(file, readDelimited);
  });
}

export async function openWorkbook(bytes: Uint8Array, name: string): Promise<Workbook> {
  return (await openFile(bytes, name)).workbook ?? refuse(notXlsx(name));
}
