import { xmlText } from "../../../files/zip/xlsx-package.ts";
import { Refusal } from "../../../model/refusal.ts";
import { isNumericType, type Column } from "../../../model/table.ts";
import { DAY_MICROS, microsOf } from "./outgoing.ts";

const LONGEST_TEXT = 32_767;
const EXCEL_DIGITS = 15;
const DAYS_BEFORE_1970 = 25_569;
/** Before 1 March 1900, Excel counts a day that never was. */
const FIRST_TRUE_DAY = 61;

/** A cell's style is its format's place here. Text has the format for text, so that editing it makes no formula. */
export const FORMATS = [
  "General",
  "@",
  "yyyy\\-mm\\-dd",
  "yyyy\\-mm\\-dd\\ hh:mm:ss",
  "hh:mm:ss",
  "yyyy\\-mm\\-dd\\ hh:mm:ss.000",
  "hh:mm:ss.000",
  "[h]:mm:ss",
  ...Array.from({ length: 15 }, (_, i) => `#,##0.${"0".repeat(i + 1)}`),
];
export const HEADER_STYLE = FORMATS.length;
const [TEXT_STYLE, DATE_STYLE, TIMESTAMP_STYLE, TIME_STYLE, FINE_TIMESTAMP_STYLE, FINE_TIME_STYLE] = [1, 2, 3, 4, 5, 6];
const DURATION_STYLE = 7;

/** A cell's XML from after its reference on. */
export function textCell(text: string, column: string, style = TEXT_STYLE): string {
  if (text.length > LONGEST_TEXT) {
    throw new Refusal(
      "cannot-export",
      `${column} holds text longer than the 32,767 characters of a spreadsheet's cell. Save as csv or Parquet.`,
    );
  }
  return ` s="${style}" t="inlineStr"><is><t xml:space="preserve">${xmlText(text)}</t></is></c>`;
}

/** Undefined where Excel would change the value, as it does past 15 digits. */
export type CellWriter = (text: string) => string | undefined;

/**
 * A spreadsheet rounds to the millisecond, and shows a time rounded to its format. Either can turn the last moment of a
 * month into the first of the next, so a finer time is text, and one with milliseconds gets `fineStyle`, which shows them.
 */
function momentWriter(style: number, fineStyle = style): CellWriter {
  const isTime = style === TIME_STYLE;
  return (text) => {
    const micros = microsOf(text);
    if (micros === undefined || micros % 1000n !== 0n) return undefined;
    const serial = (isTime ? 0 : DAYS_BEFORE_1970) + Number(micros) / Number(DAY_MICROS);
    // 24:00:00 would show as the start of the day.
    if (isTime ? serial >= 1 : serial < FIRST_TRUE_DAY) return undefined;
    return ` s="${micros % 1_000_000n === 0n ? style : fineStyle}"><v>${serial}</v></c>`;
  };
}

/** A spreadsheet shows no time below zero, and has no months. Those stay text, as DuckDB spells them. */
function durationCell(text: string, column: string): string {
  const [whole, days = 0, hours = 0, minutes = 0, seconds = 0] =
    /^(?:(\d+) days? ?)?(?:(\d+):(\d\d):(\d\d))?$/.exec(text) ?? [];
  const serial = Number(days) + (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) / 86_400;
  return whole ? ` s="${DURATION_STYLE}"><v>${serial}</v></c>` : textCell(text, column);
}

export function cellWriter({ name, type }: Column): CellWriter {
  if (type === "BOOLEAN") return (text) => ` t="b"><v>${text === "true" ? 1 : 0}</v></c>`;
  if (type === "DATE") return momentWriter(DATE_STYLE);
  if (type === "TIME") return momentWriter(TIME_STYLE, FINE_TIME_STYLE);
  if (type === "INTERVAL") return (text) => durationCell(text, name);
  if (/^TIMESTAMP(_\w+)?$/.test(type)) return momentWriter(TIMESTAMP_STYLE, FINE_TIMESTAMP_STYLE);
  if (type === "DOUBLE" || type === "FLOAT")
    return (text) => (/inf|nan/.test(text) ? undefined : `><v>${text}</v></c>`);
  if (!isNumericType(type)) return (text) => textCell(text, name);
  const scale = Number(/,(\d+)\)$/.exec(type)?.[1] ?? 0);
  const style = scale > 0 ? Math.min(DURATION_STYLE + scale, FORMATS.length - 1) : 0;
  return (text) => {
    const fits = text.length <= EXCEL_DIGITS || text.replace(/\D/g, "").replace(/^0+|0+$/g, "").length <= EXCEL_DIGITS;
    return fits ? ` s="${style}"><v>${text}</v></c>` : undefined;
  };
}
