import { monthInName, periodIn, wordsInName } from "./period.ts";

const REVISED = "v|ver|version|rev|revised|restated|corrected|amended";
const VERSIONS = `${REVISED}|updated?|final|draft|copy|of|new|old|latest`;
const PASSING_WORD = new RegExp(`^(${VERSIONS}|q|h|fy|w|wk|week|p|t|z|st|nd|rd|th|\\d+)$`);
const VERSION_MARK = new RegExp(String.raw`\b((v|ver|version|rev) \d+|${VERSIONS})\b`, "g");
const REVISION = new RegExp(`^(${REVISED})$`);

/** The words that stay from month to month: "Orders_2026-07 v2 (1).xlsx" gives "orders". */
export function lastingWords(fileName: string): string[] {
  return wordsInName(fileName).filter((word) => !PASSING_WORD.test(word) && !monthInName(word));
}

export function lastingName(fileName: string): string {
  return lastingWords(fileName).join("");
}

/** The same for all versions of a file. */
export function unversioned(name: string): string {
  const words = wordsInName(name.replace(/\(\d+\)/g, "")).join(" ");
  return words.replace(VERSION_MARK, "").replaceAll(" ", "");
}

/** Whether the names say that `later` is another version of `earlier`. Every month's "export (1).csv" does not. */
export function restates(later: string, earlier: string): boolean {
  if (unversioned(later) !== unversioned(earlier)) return false;
  const period = periodIn(later);
  return (period !== undefined && !/^\d{4}$/.test(period)) || wordsInName(later).some((word) => REVISION.test(word));
}

export function differInPeriod(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && one !== other;
}

const collator = new Intl.Collator("en", { numeric: true });

/** By period where each has one, so that February comes before April. Otherwise by name. */
export function inOrderOfNames<T extends { name: string }>(files: readonly T[]): T[] {
  const dated = files.map((file) => ({ file, period: periodIn(file.name) }));
  const isDated = dated.every(({ period }) => period);
  return dated
    .sort(
      (a, b) =>
        (isDated ? collator.compare(a.period ?? "", b.period ?? "") : 0) || collator.compare(a.file.name, b.file.name),
    )
    .map(({ file }) => file);
}

/** Each file's name, with its sheet where the source reads several of that file. */
export function fileLabels(files: readonly { name: string; sheet: string | null }[]): string[] {
  return files.map(({ name, sheet }) =>
    sheet !== null && files.some((other) => other.name === name && other.sheet !== sheet) ? `${name} (${sheet})` : name,
  );
}
