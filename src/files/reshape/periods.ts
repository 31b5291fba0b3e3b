import { headerKey } from "../table/region.ts";
import { namesIn } from "../values/months.ts";

/** Not every language: a header has no day beside it to show that a short word is a month. */
const LOCALES = "en en-GB de de-AT fr es it pt nl sv da nb fi pl cs hu ro tr el ru id".split(" ");
let monthWords: Set<string> | undefined;

function isMonth(word: string): boolean {
  monthWords ??= new Set(LOCALES.flatMap((locale) => [...namesIn(locale)].map(([name]) => name)));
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
