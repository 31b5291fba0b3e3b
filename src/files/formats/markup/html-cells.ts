import type { Meaning } from "../../grid/meaning.ts";
import { spellDate, spellNumber } from "../../grid/sheet-grid.ts";
import { CellKind } from "../../grid/sheet.ts";
import { DECIMAL_MARKS, readNumberText } from "../../values/number.ts";
import { fromSerial } from "../../workbook/dates.ts";
import { formatCode, parseFormat, type CellFormat } from "../../workbook/number-formats.ts";
import { parseNumber } from "../../workbook/numbers.ts";
import type { Attributes, HtmlCell } from "./html-tables.ts";

export interface ReadCell {
  kind: CellKind;
  text: string;
  meaning?: Meaning;
}

const MSO_FORMAT = /mso-number-format\s*:\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^;}\\])*))/i;
const CLASS_RULE = /\.([\w-]{1,100})\s*\{([^{}]*)\}/g;
/** Google Sheets writes `{"1":3,"3":1.255}` for a number, and `{"1":2,"2":"0.00"}` for its format. */
const SHEETS_NUMBER = /^\{\s*"1":\s*3,\s*"3":\s*([-+.\dE]+)/i;
const SHEETS_FORMAT = /"2":\s*"((?:\\.|[^"\\])*)"/;
/** What either decimal mark reads the same, or only a point can. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.(\d{1,2}|\d{4,}))?$/;

function formatInStyle(style: string | undefined): string | undefined {
  const [, doubled, single, bare] = (style && MSO_FORMAT.exec(style)) || [];
  // Excel's escapes have four digits, whatever follows them.
  return (doubled ?? single ?? bare?.trim())?.replace(/\\(?:([\da-f]{4})|(.))/gi, (_, code?: string, plain?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (plain ?? ""),
  );
}

/** The number formats of one page's cells, as Excel, LibreOffice and Google Sheets each write them. */
export class CellFormats {
  readonly #ofClasses = new Map<string, string>();
  readonly #parsed = new Map<string, CellFormat>();

  constructor(styles: string) {
    for (const [, name, rules] of styles.matchAll(CLASS_RULE)) {
      const code = formatInStyle(rules);
      if (code) this.#ofClasses.set(name, code);
    }
  }

  of(attributes: Attributes): CellFormat | undefined {
    const ofClass = (name: string): string | undefined => this.#ofClasses.get(name);
    const code =
      formatInStyle(attributes.style) ??
      attributes.class?.split(/\s+/).map(ofClass).find(Boolean) ??
      attributes.sdnum?.split(";").slice(2).join(";") ??
      SHEETS_FORMAT.exec(attributes["data-sheets-numberformat"] ?? "")?.[1].replace(/\\(.)/g, "$1");
    if (!code) return undefined;
    if (!this.#parsed.has(code)) this.#parsed.set(code, parseFormat(formatCode(code)));
    return this.#parsed.get(code);
  }
}

/** The page does not say which calendar its serials count in, so one is believed only if what shows bears it out. */
function dateOf(serial: number, shown: string): ReadCell | undefined {
  const { kind, value } = fromSerial(serial, "date", false);
  if (kind !== CellKind.Date) return undefined;
  const numbers = new Set(shown.match(/\d+/g)?.map(Number));
  const partsShown = (date: Date): number =>
    [date.getUTCDate(), date.getUTCFullYear(), date.getUTCFullYear() % 100].filter((part) => numbers.has(part)).length;
  const [of1900, of1904] = [value, fromSerial(serial, "date", true).value].map((moment) => new Date(moment));
  return partsShown(of1900) > partsShown(of1904) ? { kind, text: spellDate(value) } : undefined;
}

function meaningOf(value: number, format: CellFormat | undefined): Meaning {
  const { currency, side } = (value < 0 ? format?.negative : format?.positive) ?? {};
  return { currency, side };
}

/**
 * A spreadsheet keeps a cell's full value beside the rounded one that shows. Undefined for an empty cell.
 * A file that was `recorded` in format 1 keeps the values that it had, and gains only their currencies.
 */
export function readHtmlCell(
  { text: written, attributes }: HtmlCell,
  formats: CellFormats,
  recorded: boolean,
): ReadCell | undefined {
  const text = written
    .replaceAll("\u00a0", " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  if (!text) return undefined;
  const format = formats.of(attributes);
  const ofSheets = recorded ? undefined : SHEETS_NUMBER.exec(attributes["data-sheets-value"] ?? "")?.[1];
  const stored = parseNumber(attributes["x:num"] ?? attributes.sdval ?? ofSheets ?? "");
  const asShown = { kind: CellKind.Text, text };
  if (Number.isNaN(stored)) {
    const meaning = format && meaningOf(Number(text), format);
    if (!meaning?.currency && !meaning?.side) return asShown;
    if (PLAIN_NUMBER.test(text)) return { kind: CellKind.Number, text, meaning };
    // Text that shows its own currency or side is read as it stands.
    return /^[-(]?[\d.,' ]+\)?$/.test(text) ? { ...asShown, meaning: { currency: meaning.currency } } : asShown;
  }
  if (!recorded && format && format.shows !== "number")
    return (format.shows === "date" && dateOf(stored, text)) || asShown;

  const shown = readNumberText(text, DECIMAL_MARKS[0]) ?? readNumberText(text, DECIMAL_MARKS[1]);
  // A format may show a number as "1.2M", "-" or "####". One that shows it as 007 makes it a code.
  const isDisguised = format !== undefined && !recorded && /\d|^[#\p{Sc}\s–-]+$/u.test(text) && !/^0\d/.test(text);
  if (shown ? recorded && shown.side : !isDisguised) return asShown;
  const meaning = meaningOf(stored, format);
  meaning.currency ??= shown?.currency || undefined;
  if (shown?.side) meaning.side ??= (shown.side === "Dr") === stored >= 0 ? "debit" : "credit";
  const isExact = recorded || Number.isSafeInteger(stored);
  return { kind: CellKind.Number, text: isExact ? String(stored) : spellNumber(stored), meaning };
}
