import { Refusal } from "../../model/refusal.ts";
import { isNumericType, type Column } from "../../model/table.ts";
import { xmlText } from "../../zip/xlsx-package.ts";
import { DAY_MICROS, microsOf } from "./moments.ts";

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
  ...Array.from({ length: 15 }, (_, i) => `#,##0.${"0".repeat(i + 1)}`),
];
export const HEADER_STYLE = FORMATS.length;
const [TEXT_STYLE, DATE_STYLE, TIMESTAMP_STYLE, TIME_STYLE] = [1, 2, 3, 4];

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

function momentWriter(style: number): CellWriter {
  const origin = style === TIME_STYLE ? 0 : DAYS_BEFORE_1970;
  return (text) => {
    const micros = microsOf(text);
    const serial = micros === undefined ? NaN : origin + Number(micros) / Number(DAY_MICROS);
    return serial >= (origin && FIRST_TRUE_DAY) ? ` s="${style}"><v>${serial}</v></c>` : undefined;
  };
}

export function cellWriter({ name, type }: Column): CellWriter {
  if (type === "BOOLEAN") return (text) => ` t="b"><v>${text === "true" ? 1 : 0}</v></c>`;
  if (type === "DATE") return momentWriter(DATE_STYLE);
  if (type === "TIME") return momentWriter(TIME_STYLE);
  if (/^TIMESTAMP(_\w+)?$/.test(type)) return momentWriter(TIMESTAMP_STYLE);
  if (type === "DOUBLE" || type === "FLOAT")
    return (text) => (/inf|nan/.test(text) ? undefined : `><v>${text}</v></c>`);
  if (!isNumericType(type)) return (text) => textCell(text, name);
  const scale = Number(/,(\d+)\)$/.exec(type)?.[1] ?? 0);
  const style = scale > 0 ? Math.min(TIME_STYLE + scale, FORMATS.length - 1) : 0;
  return (text) => {
    const fits = text.length <= EXCEL_DIGITS || text.replace(/\D/g, "").replace(/^0+|0+$/g, "").length <= EXCEL_DIGITS;
    return fits ? ` s="${style}"><v>${text}</v></c>` : undefined;
  };
}
