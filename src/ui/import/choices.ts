import { FIXED_WIDTH, FRAMED } from "../../model/recipe.ts";

/** A value, and the words for it. */
export type SettingChoice<T> = readonly [value: T, label: string];

export const HEADER_ROWS = [
  [0, "None"],
  [1, "1 row"],
  [2, "2 rows"],
  [3, "3 rows"],
  [4, "4 rows"],
] as const;

export const DECIMAL_MARK_CHOICES = [
  [".", "Decimal point: 1,234.56"],
  [",", "Decimal comma: 1.234,56"],
] as const;

export const DATE_ORDER_CHOICES = [
  ["dmy", "Day first: 31/07/2026"],
  ["mdy", "Month first: 07/31/2026"],
  ["ymd", "Year first: 2026/07/31"],
] as const;

export const DELIMITERS: readonly SettingChoice<string>[] = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar |"],
  [" ", "Space"],
  [":", "Colon"],
  ["~", "Tilde ~"],
  ["^", "Caret ^"],
  [FIXED_WIDTH, "Fixed width"],
  [FRAMED, "Framed with bars"],
];

export const ENCODINGS: readonly SettingChoice<string>[] = [
  ["utf-8", "UTF-8"],
  ["utf-16le", "UTF-16 LE"],
  ["utf-16be", "UTF-16 BE"],
  ["windows-1252", "Western (1252)"],
  ["windows-1250", "Central European (1250)"],
  ["windows-1251", "Cyrillic (1251)"],
  ["windows-1253", "Greek (1253)"],
  ["windows-1254", "Turkish (1254)"],
  ["windows-1255", "Hebrew (1255)"],
  ["windows-1256", "Arabic (1256)"],
  ["windows-1257", "Baltic (1257)"],
  ["windows-1258", "Vietnamese (1258)"],
  ["windows-874", "Thai (874)"],
  ["macintosh", "Mac Roman"],
  ["shift_jis", "Japanese (Shift-JIS)"],
  ["gb18030", "Chinese (GBK)"],
  ["big5", "Chinese (Big5)"],
  ["euc-kr", "Korean (EUC-KR)"],
];

export const TYPES: readonly SettingChoice<string>[] = [
  ["VARCHAR", "Text"],
  ["BIGINT", "Whole number"],
  ["DECIMAL(18,2)", "2 decimals"],
  ["DECIMAL(19,4)", "4 decimals"],
  ["DECIMAL(38,10)", "10 decimals"],
  ["DOUBLE", "Floating point"],
  ["DATE", "Date"],
  ["TIMESTAMP", "Date and time"],
  ["TIME", "Time"],
  ["INTERVAL", "Duration"],
  ["BOOLEAN", "True or false"],
];

export function choiceLabel<T>(choices: readonly SettingChoice<T>[], value: T): string {
  return choices.find(([each]) => each === value)?.[1] ?? String(value);
}
