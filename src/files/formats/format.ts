import { Refusal } from "../../model/refusal.ts";
import { emptyFile } from "../grid/limits.ts";

/** "zip" and "compound" are containers, whose content tells which workbook they hold, if any. */
export type Format =
  "zip" | "compound" | "biff" | "spreadsheet-xml" | "flat-ods" | "parquet" | "html" | "mhtml" | "json" | "text";

export const SAVE_AS = "Save it as .xlsx or .csv, and add that.";
export const FIND_THE_DATA = "Add the spreadsheet or csv file that holds the data.";
export const UNPACK = "Unpack it, and add the files inside.";

/** Matched against the first bytes, each read as one character. */
const SIGNATURES: [pattern: RegExp, what: string, wayOut: string][] = [
  [/^%PDF-/, "a PDF document", FIND_THE_DATA],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp(heic|avif))/s, "an image", FIND_THE_DATA],
  [/^SQLite format 3\0/, "a SQLite database", SAVE_AS],
  [/^.{8}DUCK.\0/s, "a DuckDB database", SAVE_AS],
  [/^.{4}Standard (Jet|ACE) DB\0/s, "an Access database", SAVE_AS],
  [/^ARROW1\0/, "an Arrow file", "Save it as Parquet or csv, and add that."],
  [/^(\W\x8b\W|7z\xbc\xaf|Rar!\W|BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/s, "a compressed archive", UNPACK],
];

/* eslint-disable no-control-regex -- Binary formats begin with control characters. */
const BINARY_FORMATS: [RegExp, Format][] = [
  [/^PK(\x03\x04|\x05\x06)/, "zip"],
  [/^\xd0\xcf\x11\xe0/, "compound"],
  [/^\x09[\0\x02\x04\x08][\x04-\x10]\0.{2}[\x05\x10]\0/s, "biff"],
  [/^PAR[1E](\x15|.{0,64}[\0-\x08])/s, "parquet"],
];
/* eslint-enable no-control-regex */

const TEXT_FORMATS: [RegExp, Format][] = [
  [/^<\?xml\s.*<(\w+:)?Workbook[\s>]|^<(\w+:)?Workbook\s/s, "spreadsheet-xml"],
  [/^<\?xml\s.*<office:document\s/s, "flat-ods"],
  [/^(<[?!][^>]*>\s*)*<(!doctype html|(html|table|head|body|meta|style)[\s>])|^<[a-z!][^\n]*>.*<table[\s>]/is, "html"],
  [/^(?=[\w-]+:)(.*\r?\n){0,20}Content-Type:\s*multipart\/related/i, "mhtml"],
  // A csv file may open with a bracket too: [Date],[Amount].
  [/^\{\s*("|\}|$)|^\[\s*([[{"]|\]\s*$|$)|^\[\s*(-?\d[\d.]*|null|true|false)\s*(,|\]\s*$)/, "json"],
];

/** Text that would load as a nonsense table if it were split at commas. */
const MARKUP: [pattern: RegExp, what: string][] = [
  [/^\s*<(\?xml|svg)\s/, "an XML document"],
  [/^\s*(<div[\s>]|MIME-Version:)/i, "a web page or an email"],
  [/^\{\\rtf/, "a rich text document"],
];

export function unsupported(fileName: string, what: string, wayOut: string): Refusal {
  return new Refusal("unsupported-file", `${fileName} is ${what}, which Whence does not read. ${wayOut}`);
}

/** Goes by content, since exports often carry the wrong extension. */
export function formatOf(bytes: Uint8Array, fileName: string): Format {
  if (bytes.length === 0) throw emptyFile(fileName);
  const head = String.fromCharCode(...bytes.subarray(0, 8192));
  for (const [pattern, what, wayOut] of SIGNATURES) if (pattern.test(head)) throw unsupported(fileName, what, wayOut);
  const binary = BINARY_FORMATS.find(([pattern]) => pattern.test(head));
  // Without its zeros, the ASCII in UTF-16 reads as it does in any other encoding.
  const text = head.replaceAll("\0", "").replace(/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*/, "");
  return (binary ?? TEXT_FORMATS.find(([pattern]) => pattern.test(text)))?.[1] ?? "text";
}

/** Takes UTF-8, so that it judges a file in any encoding. */
export function checkIsPlainText(text: Uint8Array, fileName: string): void {
  const head = text.subarray(0, 8192);
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 26)).length;
  if (controls * 100 > head.length) {
    const cause = "is neither a workbook nor text: it is damaged, or of a kind that Whence does not read";
    throw new Refusal("unsupported-file", `${fileName} ${cause}. ${SAVE_AS}`);
  }
  const start = new TextDecoder().decode(head);
  for (const [pattern, what] of MARKUP) if (pattern.test(start)) throw unsupported(fileName, what, SAVE_AS);
}
