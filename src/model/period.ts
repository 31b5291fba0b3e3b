import { isNumericType, type Column } from "./table.ts";

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv", "da", "pl"];
const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH = "(?:0[1-9]|1[0-2])";
const DAY = String.raw`(?:0[1-9]|[12]\d|3[01])`;

/** The words and numbers of a file's or sheet's name, in lower case, without accents or extension. */
export function wordsInName(name: string): string[] {
  const plain = name
    .replace(/(?<=.)\.(xl[a-z]{1,2}|f?ods|[ct]sv|txt|m?html?|xml|parquet|(nd)?jsonl?|dat|prn)$/i, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return plain.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

let months: Map<string, number> | undefined;

function monthNames(): Map<string, number> {
  const names = new Map([["sept", 9]]);
  for (const language of LANGUAGES) {
    // Other languages' short forms are ordinary words too: "set", "out", "gen".
    for (const month of language === "en" || language === "de" ? (["long", "short"] as const) : (["long"] as const)) {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
      for (let index = 0; index < 12; index++)
        names.set(wordsInName(format.format(Date.UTC(2026, index)))[0], index + 1);
    }
  }
  return names;
}

/** From 1, for a word of `wordsInName`. */
export function monthInName(word: string): number | undefined {
  return (months ??= monthNames()).get(word);
}

const padded = (number: string | number): string => String(number).padStart(2, "0");

/** Version marks and copy numbers would pass for months. */
function withoutVersions(name: string): string {
  return wordsInName(name.replace(/\(\d+\)/g, ""))
    .join(" ")
    .replace(/\b(v|ver|version|rev|part|page|sheet|table|tabelle|feuil|hoja|blad) \d{1,2}\b/g, "");
}

/**
 * The period that a name gives, written so that it sorts: "2026-07-31", "2026-07", "2026-Q3", "2026-W31" or "2026".
 * With no year it is "07" or "Q3".
 */
export function periodIn(name: string): string | undefined {
  const text = withoutVersions(name);
  const find = (pattern: string): string[] | undefined => new RegExp(String.raw`\b${pattern}\b`).exec(text)?.slice(1);
  const day = find(`(${YEAR}) ?(${MONTH}) ?(${DAY})(?:\\d{4}|\\d{6})?`);
  if (day) return day.join("-");
  const [first, second, ofYear] = find(`(${DAY}) (${DAY}) (${YEAR})`) ?? [];
  if (ofYear) {
    if (Number(second) > 12) return `${ofYear}-${first}-${second}`;
    // Nothing says which is the month, so they stay in the name's order.
    return Number(first) > 12 || first === second ? `${ofYear}-${second}-${first}` : `${first}-${second}-${ofYear}`;
  }

  const words = text.split(" ");
  const at = words.findIndex(monthInName);
  const [shortYear] = find(String.raw`fy (\d\d)`) ?? [];
  const year = find(`(${YEAR})`)?.[0] ?? (shortYear && `20${shortYear}`);
  const inYear = (part: string): string => (year ? `${year}-${part}` : part);
  if (at >= 0) {
    const month = inYear(padded(monthInName(words[at]) ?? 0));
    const date = [words[at - 1], words[at + 1]].find((word) => /^\d\d?$/.test(word ?? ""));
    // Without a year, "Jul 26" may be a day or a year.
    return date === undefined ? month : `${month}-${padded(date)}`;
  }
  const part = find("(q) ([1-4])") ?? find("(h) ([12])") ?? find(String.raw`(w|wk|week|kw|p|period) ([0-5]?\d)`);
  if (part) {
    const [kind, number] = part;
    return inYear(/^[qh]/.test(kind) ? kind.toUpperCase() + number : (kind[0] === "p" ? "P" : "W") + padded(number));
  }
  const month = find(`(${YEAR}) ?(${MONTH})`) ?? find(`(${MONTH}) ?(${YEAR})`)?.reverse() ?? find(`(${YEAR}) ([1-9])`);
  return month ? `${month[0]}-${padded(month[1])}` : (year ?? find(`(${MONTH})`)?.[0]);
}

/** The sheet's period, in the file's year if it names none. Otherwise the file's. */
export function periodOf({ name, sheet }: { name: string; sheet: string | null }): string | undefined {
  const [ofFile, ofSheet] = [periodIn(name), periodIn(sheet ?? "")];
  if (!ofSheet || ofFile?.startsWith(ofSheet)) return ofFile;
  const year = /^\d{4}/.exec(ofFile ?? "")?.[0];
  return year && !/\d{4}/.test(ofSheet) ? `${year}-${ofSheet}` : ofSheet;
}

/** The names of the columns of numbers that are one run of periods, as the months of a pivot are. None for under two. */
export function periodsAmong(columns: readonly Column[]): string[] {
  const runs = new Map<string, string[]>();
  for (const { name, type } of columns) {
    if (!isNumericType(type) || periodIn(name) === undefined) continue;
    const form = wordsInName(name)
      .map((word) => (monthInName(word) ? "<month>" : word.replace(/^\d\d?$/, "<n>").replace(/^\d+$/, "<year>")))
      .join(" ");
    runs.set(form, [...(runs.get(form) ?? []), name]);
  }
  const [longest = []] = [...runs.values()].sort((a, b) => b.length - a.length);
  return longest.length > 1 ? longest : [];
}

/** Periods in the order of time. Those that go evenly round a year, as twelve months do, may start with any of them. */
export interface Timeline {
  periods: string[];
  isRound: boolean;
}

/** The place of a name in time. `turn` is the length of its year, where the name does not tell where that starts. */
function placeOf(name: string, hasShortYear: boolean): { year: string; part: string; turn?: number } {
  const period = periodIn(name) ?? name.padStart(2, "0");
  if (hasShortYear) return { year: period.slice(3), part: period.slice(0, 2) };
  const [, year = "", part] = /^(?:(\d{4})-)?(.*)$/.exec(period) ?? [];
  // The January of FY26 comes after its April.
  const words = wordsInName(name);
  if (year && !(words.includes("fy") && words.some(monthInName))) return { year, part };
  return { year, part, turn: /^\d\d(-\d\d)?$/.test(part) ? 12 : { Q: 4, W: 52 }[part[0]] };
}

/** "Jul 26" is a month of 2026 where the names are at most a quarter apart each when so read, and otherwise a day. */
function haveShortYears(names: readonly string[]): boolean {
  const months = names.map((name) => {
    const [, month, year] = /^(\d\d)-(\d\d)$/.exec(periodIn(name) ?? "") ?? [];
    return Number(year) * 12 + Number(month);
  });
  return months.toSorted((a, b) => a - b).every((month, at, all) => month - all[Math.max(at - 1, 0)] <= 3);
}

/** A pivot sorts its columns by their letters, which for names of months is no order of time. */
export function timelineOf(names: readonly string[]): Timeline {
  const hasShortYear = haveShortYears(names);
  const sorted = names
    .map((name) => ({ name, ...placeOf(name, hasShortYear) }))
    .sort((a, b) => (a.year + a.part < b.year + b.part ? -1 : 1));
  const { year, turn } = sorted.at(-1) ?? {};
  const last = sorted.filter((place) => place.year === year);
  const periods = sorted.map(({ name }) => name);
  if (turn === undefined) return { periods, isRound: false };

  // They start after their widest gap, which may be the one from the last round to the first.
  const numbers = last.map(({ part }) => Number(/\d+/.exec(part)?.[0]));
  const gaps = numbers.map((number, at) => number - (at > 0 ? numbers[at - 1] : numbers[numbers.length - 1] - turn));
  const isRound = turn === 12 && gaps.length > 1 && gaps.every((gap) => gap === gaps[0]);
  const isByLetters = names.every((name, at) => at === 0 || names[at - 1] < name);
  // Any other order of a whole year is somebody's own.
  if (isRound && !isByLetters) return { periods: [...names], isRound: false };
  const moved = periods.splice(periods.length - last.length, gaps.indexOf(Math.max(...gaps)));
  return { periods: [...periods, ...moved], isRound };
}
