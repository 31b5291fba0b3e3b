import { headerKey } from "../table/region.ts";

const LOCALES = "en en-GB de de-AT fr es it pt nl sv da nb fi pl cs hu ro tr el ru id".split(" ");
let monthWords: Set<string> | undefined;

function isMonth(word: string): boolean {
  monthWords ??= new Set(
    LOCALES.flatMap((locale) =>
      (["long", "short"] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(locale, { month, timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, at) => headerKey(format.format(Date.UTC(2001, at))).replace(".", ""));
      }),
    ),
  );
  return monthWords.has(word);
}

/**
 * What the headers of one run of periods have in common: "Jan 26 actual" and "February-2027 Actual" are both
 * "<month> <n> actual". A year, a quarter and a month differ, so that no sum of periods is taken for one.
 * Undefined for a header with no month and no number.
 */
export function periodPattern(header: string): string | undefined {
  const words = headerKey(header).match(/\p{L}+|\d+|%/gu) ?? [];
  const hasMonth = words.some(isMonth);
  const pattern = words.map((word) => {
    if (/^\d/.test(word)) return word.length > 2 && !hasMonth ? `<${word.length}>` : "<n>";
    return isMonth(word) ? "<month>" : word;
  });
  return pattern.some((word) => word.startsWith("<")) ? pattern.join(" ") : undefined;
}
