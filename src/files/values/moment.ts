import { decode, type Grid } from "../grid.ts";

export type DateOrder = "dmy" | "mdy" | "ymd";
export const DATE_ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];

/** "y-m-d" takes a short year first only with dashes. */
export type DateReading = DateOrder | "y-m-d";

/** How to read by an order that nobody chose. With "ymd" itself, every 13/07/26 would raise a question. */
export function guessed<Way extends string>(way: Way): Way | "y-m-d" {
  return way === "ymd" ? "y-m-d" : way;
}

export interface Moment {
  /** Since 1970-01-01. */
  days: number;
  /** Since midnight. */
  microseconds: number;
  hasTime: boolean;
  shortYear: boolean;
  dependsOnSpelling: boolean;
}

// Each read overwrites this one record: millions of cells pass through here.
const result: Moment = { days: 0, microseconds: 0, hasTime: false, shortYear: false, dependsOnSpelling: false };

const MONTH_NAMES = [
  "january jan januar janvier janv enero ene januari",
  "february feb februar février févr febrero februari",
  "march mar märz mär mrz mars marzo maart mrt",
  "april apr avril avr abril abr",
  "may mai mayo mei",
  "june jun juni juin junio",
  "july jul juli juillet juil julio",
  "august aug août agosto ago augustus",
  "september sep sept septembre septiembre",
  "october oct oktober okt octobre octubre",
  "november nov novembre noviembre",
  "december dec dezember dez décembre déc diciembre dic",
];
const MONTHS = new Map(MONTH_NAMES.flatMap((names, index) => names.split(" ").map((name) => [name, index + 1])));
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const NAMED_MONTH = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>\p{L}{3,10})\.?,?[-/ ]?(?<year>\d{4}|\d\d)(?:,? (?<time>.+))?$/u,
  /^(?<month>\p{L}{3,10})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})(?:,? (?<time>.+))?$/u,
  /^(?<year>\d{4})[-年](?<month>\p{L}{3}|\d\d?(?=月))[-月](?<day>\d\d?)日?(?: (?<time>.+))?$/u,
];
/** Digits past a microsecond must be zeros, and the only zone is UTC: anything else would change the value. */
const CLOCK =
  /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,6})0*)?)? ?(?:([ap])\.?m\.?)?(?: ?(?:Z|UTC|GMT|\+00(?::?00)?))?$/i;
const SPACE = 32;
const COMMA = 44;
const DASH = 45;
const DOT = 46;
const SLASH = 47;
const COLON = 58;
const LETTER_T = 84;
const LONGEST_MOMENT = 60;

function readClockText(text: string): number | null {
  const match = CLOCK.exec(text.trim());
  if (!match) return null;
  const [, hourText, minutes, seconds = "0", fraction = "", half] = match;
  if (Number(hourText) > (half ? 12 : 23)) return null;
  const hours = half ? (Number(hourText) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hourText);
  return (hours * 3600 + Number(minutes) * 60 + Number(seconds)) * 1e6 + Number(fraction.padEnd(6, "0"));
}

function endOfDigits(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] >= 48 && bytes[at] <= 57) at++;
  return at;
}

/** Negative where a byte is not a digit. */
function digitsValue(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - 48;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
}

function readClock(bytes: Uint8Array, start: number, end: number): number | null {
  if (end - start === 8 && bytes[start + 2] === COLON && bytes[start + 5] === COLON) {
    const hours = digitsValue(bytes, start, start + 2);
    const minutes = digitsValue(bytes, start + 3, start + 5);
    const seconds = digitsValue(bytes, start + 6, end);
    if ((hours | minutes | seconds) >= 0 && hours < 24 && minutes < 60 && seconds < 60)
      return (hours * 3600 + minutes * 60 + seconds) * 1e6;
  }
  return end - start > LONGEST_MOMENT ? null : readClockText(decode(bytes, start, end));
}

/** A time of day, in microseconds since midnight. */
export function readTime(grid: Grid, cell: number): number | null {
  return readClock(grid.bytes, grid.offsets[cell], grid.offsets[cell + 1]);
}

function moment(
  written: number,
  shortYear: boolean,
  month: number,
  day: number,
  time: number | null | undefined,
): Moment | null {
  // Excel's own rule for a year of two digits.
  const year = shortYear ? written + (written < 30 ? 2000 : 1900) : written;
  if (time === null || year < 1 || !(month >= 1 && month <= 12) || day < 1 || day > DAYS_IN_MONTH[month - 1])
    return null;
  if (month === 2 && day === 29 && (year % 4 !== 0 || (year % 100 === 0 && year % 400 !== 0))) return null;
  // Years that start in March put the leap day last.
  const years = month > 2 ? year : year - 1;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  result.days = years * 365 + leapDays + (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 719_469;
  result.microseconds = time ?? 0;
  result.hasTime = time !== undefined;
  result.shortYear = shortYear;
  return result;
}

function readNamedMonth(text: string): Moment | null {
  const bare = text.trim().replace(WEEKDAY, "");
  for (const pattern of NAMED_MONTH) {
    const parts = pattern.exec(bare)?.groups;
    if (!parts) continue;
    const month = MONTHS.get(parts.month.toLowerCase()) ?? Number(parts.month);
    const time = parts.time ? readClockText(parts.time) : undefined;
    result.dependsOnSpelling = false;
    return moment(Number(parts.year), parts.year.length === 2, month, Number(parts.day), time);
  }
  return null;
}

function readIsoDay(bytes: Uint8Array, at: number): Moment | null {
  const year = digitsValue(bytes, at, at + 4);
  const day = digitsValue(bytes, at + 8, at + 10);
  result.dependsOnSpelling = false;
  return year < 0 ? null : moment(year, false, digitsValue(bytes, at + 5, at + 7), day, undefined);
}

/** A date, with or without a time. The result holds only until the next read. */
export function readMoment(grid: Grid, cell: number, order: DateReading): Moment | null {
  const { bytes } = grid;
  let start = grid.offsets[cell];
  let end = grid.offsets[cell + 1];
  while (start < end && bytes[start] <= SPACE) start++;
  while (end > start && bytes[end - 1] <= SPACE) end--;
  if (end - start < 6 || end - start > LONGEST_MOMENT) return null;

  if (end - start === 10 && bytes[start + 4] === DASH && bytes[start + 7] === DASH) return readIsoDay(bytes, start);

  const firstEnd = endOfDigits(bytes, start, end);
  const separator = bytes[firstEnd];
  const secondEnd = endOfDigits(bytes, firstEnd + 1, end);
  const thirdEnd = endOfDigits(bytes, secondEnd + 1, end);
  const firstLength = firstEnd - start;
  const secondLength = secondEnd - firstEnd - 1;
  const thirdLength = thirdEnd - secondEnd - 1;
  const separated = (separator === DASH || separator === SLASH || separator === DOT) && bytes[secondEnd] === separator;
  if (!separated || firstLength < 1 || secondLength < 1 || thirdLength < 1)
    return readNamedMonth(decode(bytes, start, end));
  if (secondLength > 2) return null;

  let time: number | null | undefined;
  if (thirdEnd < end) {
    const joint = bytes[thirdEnd];
    time = joint === SPACE || joint === LETTER_T || joint === COMMA ? readClock(bytes, thirdEnd + 1, end) : null;
  }
  const first = digitsValue(bytes, start, firstEnd);
  const second = digitsValue(bytes, firstEnd + 1, secondEnd);
  const third = digitsValue(bytes, secondEnd + 1, thirdEnd);
  result.dependsOnSpelling = firstLength !== 4;
  if (firstLength === 4) return thirdLength <= 2 ? moment(first, false, second, third, time) : null;

  // 1.2.10 is a version and 4-7-12 a shelf, so with a short year only slashes may go without padding.
  const shortYear = thirdLength === 2 && (separator === SLASH || firstLength + secondLength === 4);
  if (firstLength > 2 || (thirdLength !== 4 && !shortYear)) return null;
  if (order === "ymd" || order === "y-m-d") {
    return shortYear && (separator === DASH || order === "ymd") ? moment(first, true, second, third, time) : null;
  }
  return order === "dmy"
    ? moment(third, shortYear, second, first, time)
    : moment(third, shortYear, first, second, time);
}
