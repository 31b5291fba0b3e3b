import { decode, type Grid } from "../grid/grid.ts";
import { monthInAnyLanguage } from "./months.ts";
import { readNumber, toDouble, type DecimalMark } from "./number.ts";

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
  /** The year, where it is written with two digits. */
  shortYear: number | undefined;
  /** The minutes by which the time is ahead of UTC, where it says so. The day and time are still as written. */
  offset: number | undefined;
  dependsOnSpelling: boolean;
}

// Each read overwrites this one record: millions of cells pass through here.
const result: Moment = {
  days: 0,
  microseconds: 0,
  hasTime: false,
  shortYear: undefined,
  offset: undefined,
  dependsOnSpelling: false,
};

/** Excel's own rule: two digits stand for the years 1930 to 2029. */
export const FIRST_SHORT_YEAR = 1930;
const MICROSECONDS_A_DAY = 86_400_000_000;
/** The day serial of 1970-01-01. */
const EPOCH_SERIAL = 25_569;
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const NAMED_MONTH = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?[-/ ]?(?:de )?(?<month>[\p{L}\p{M}]{3,14})\.?,?[-/ ]?(?:de )?(?<year>\d{4}|\d\d)(?:\.| [гр]\.)?(?:,? (?<time>.+))?$/u,
  /^(?<month>[\p{L}\p{M}]{3,14})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})(?:,? (?<time>.+))?$/u,
  /^(?<year>\d{4})(?:[-年]|\. )(?<month>[\p{L}\p{M}]{3,14}|\d\d?(?=月))(?:[-月]|\.? )(?<day>\d\d?)[日.]?(?: (?<time>.+))?$/u,
];
/** Digits past a microsecond must be zeros: anything else would change the value. */
const CLOCK =
  /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,6})0*)?)? ?(?:([ap])\.? ?m\.?)? ?(Z|UTC|GMT)?(?:([-+])(0\d|1[0-4])(?::?([0-5]\d))?)?$/i;
const SPACE = 32;
const COMMA = 44;
const DASH = 45;
const DOT = 46;
const SLASH = 47;
const COLON = 58;
const LETTER_T = 84;
const LONGEST_MOMENT = 60;

/** Leaves the time's offset in `result`. */
function readClockText(text: string): number | null {
  const match = CLOCK.exec(text.trim().replace(/\s/g, " "));
  if (!match) return null;
  const [, hourText, minutes, seconds, fraction = "", half, zone, sign, zoneHours = "0", zoneMinutes = "0"] = match;
  if (Number(hourText) > (half ? 12 : 23)) return null;
  // 09:00-12:00 is a morning.
  if (sign === "-" && !seconds && !zone) return null;
  if (zone ?? sign) result.offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const hours = half ? (Number(hourText) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hourText);
  return (hours * 3600 + Number(minutes) * 60 + Number(seconds ?? 0)) * 1e6 + Number(fraction.padEnd(6, "0"));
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

/** A time of day, in microseconds since midnight. With no day, one that has an offset cannot be brought into UTC. */
export function readTime(grid: Grid, cell: number): number | null {
  result.offset = undefined;
  const time = readClock(grid.bytes, grid.offsets[cell], grid.offsets[cell + 1]);
  return result.offset ? null : time;
}

/** Earlier than the year 1. */
export const NO_DAY = -1_000_000;

function daysOf(year: number, month: number, day: number): number {
  if (year < 1 || !(month >= 1 && month <= 12) || day < 1 || day > DAYS_IN_MONTH[month - 1]) return NO_DAY;
  if (month === 2 && day === 29 && (year % 4 !== 0 || (year % 100 === 0 && year % 400 !== 0))) return NO_DAY;
  // Years that start in March put the leap day last.
  const years = month > 2 ? year : year - 1;
  const months = month > 2 ? month - 3 : month + 9;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return years * 365 + leapDays + (((153 * months + 2) / 5) | 0) + day - 719_469;
}

/** Far below zero where a byte is not a digit. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - 48;
  const ones = bytes[at + 1] - 48;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -10_000;
}

/** The days since 1970 of just such a text as 2026-07-31, or NO_DAY. */
export function isoDays(bytes: Uint8Array, start: number, end: number): number {
  if (end - start !== 10 || bytes[start + 4] !== DASH || bytes[start + 7] !== DASH) return NO_DAY;
  const year = twoDigits(bytes, start) * 100 + twoDigits(bytes, start + 2);
  return daysOf(year, twoDigits(bytes, start + 5), twoDigits(bytes, start + 8));
}

/** `firstYear` is given where the year is written with two digits. */
function moment(
  written: number,
  firstYear: number | undefined,
  month: number,
  day: number,
  time: number | null | undefined,
): Moment | null {
  const year = firstYear ? firstYear + ((written + 100 - (firstYear % 100)) % 100) : written;
  result.days = daysOf(year, month, day);
  if (time === null || result.days === NO_DAY) return null;
  result.microseconds = time ?? 0;
  result.hasTime = time !== undefined;
  result.shortYear = firstYear ? written : undefined;
  return result;
}

function readNamedMonth(text: string, firstYear: number): Moment | null {
  const bare = text.trim().replace(/\s/g, " ").replace(WEEKDAY, "");
  for (const pattern of NAMED_MONTH) {
    const parts = pattern.exec(bare)?.groups;
    if (!parts) continue;
    const time = parts.time ? readClockText(parts.time) : undefined;
    if (time === null) return null;
    const month = Number(parts.month) || (monthInAnyLanguage(parts.month) ?? 0);
    result.dependsOnSpelling = false;
    return moment(Number(parts.year), parts.year.length === 2 ? firstYear : undefined, month, Number(parts.day), time);
  }
  return null;
}

function readIsoDay(bytes: Uint8Array, at: number): Moment | null {
  const year = digitsValue(bytes, at, at + 4);
  const day = digitsValue(bytes, at + 8, at + 10);
  result.dependsOnSpelling = false;
  return year < 0 ? null : moment(year, undefined, digitsValue(bytes, at + 5, at + 7), day, undefined);
}

/** A date, with or without a time. The result holds only until the next read. */
export function readMoment(grid: Grid, cell: number, order: DateReading, firstYear = FIRST_SHORT_YEAR): Moment | null {
  const { bytes } = grid;
  result.offset = undefined;
  let start = grid.offsets[cell];
  let end = grid.offsets[cell + 1];
  while (start < end && bytes[start] <= SPACE) start++;
  while (end > start && bytes[end - 1] <= SPACE) end--;
  if (end - start < 6 || end - start > LONGEST_MOMENT) return null;

  if (end - start === 10 && bytes[start + 4] === DASH && bytes[start + 7] === DASH) return readIsoDay(bytes, start);

  const firstEnd = endOfDigits(bytes, start, end);
  const separator = bytes[firstEnd];
  // Czech and Hungarian put a space after each dot.
  const gap = separator === DOT && bytes[firstEnd + 1] === SPACE ? 2 : 1;
  const secondEnd = endOfDigits(bytes, firstEnd + gap, end);
  const thirdEnd = endOfDigits(bytes, secondEnd + gap, end);
  const firstLength = firstEnd - start;
  const secondLength = secondEnd - firstEnd - gap;
  const thirdLength = thirdEnd - secondEnd - gap;
  const separated = (separator === DASH || separator === SLASH || separator === DOT) && bytes[secondEnd] === separator;
  if (!separated || firstLength < 1 || secondLength < 1 || thirdLength < 1)
    return readNamedMonth(decode(bytes, start, end), firstYear);
  if (secondLength > 2 || (gap === 2 && bytes[secondEnd + 1] !== SPACE)) return null;

  let time: number | null | undefined;
  const isClosed = separator === DOT && bytes[thirdEnd] === DOT && (firstLength === 4 || thirdLength === 4);
  const dayEnd = isClosed ? thirdEnd + 1 : thirdEnd;
  if (dayEnd < end) {
    const joint = bytes[dayEnd];
    time = joint === SPACE || joint === LETTER_T || joint === COMMA ? readClock(bytes, dayEnd + 1, end) : null;
  }
  const first = digitsValue(bytes, start, firstEnd);
  const second = digitsValue(bytes, firstEnd + gap, secondEnd);
  const third = digitsValue(bytes, secondEnd + gap, thirdEnd);
  result.dependsOnSpelling = firstLength !== 4;
  if (firstLength === 4) return thirdLength <= 2 ? moment(first, undefined, second, third, time) : null;

  // 1.2.10 is a version and 4-7-12 a shelf, so with a short year only slashes may go without padding.
  const shortYear = thirdLength === 2 && (separator === SLASH || firstLength + secondLength === 4);
  if (firstLength > 2 || (thirdLength !== 4 && !shortYear)) return null;
  if (order === "ymd" || order === "y-m-d") {
    return shortYear && (separator === DASH || order === "ymd") ? moment(first, firstYear, second, third, time) : null;
  }
  const from = shortYear ? firstYear : undefined;
  return order === "dmy" ? moment(third, from, second, first, time) : moment(third, from, first, second, time);
}

function afterDay(day: number, microseconds: number): Pick<Moment, "days" | "microseconds"> {
  const carried = Math.floor(microseconds / MICROSECONDS_A_DAY);
  return { days: day + carried, microseconds: microseconds - carried * MICROSECONDS_A_DAY };
}

export function inUtc({ days, microseconds, offset = 0 }: Moment): Pick<Moment, "days" | "microseconds"> {
  return afterDay(days, microseconds - offset * 60e6);
}

/** A spreadsheet's count of days, to the second. Only five digits are taken for one: the years 1927 to 2173. */
export function readSerial(grid: Grid, cell: number, mark: DecimalMark): Moment | null {
  const number = readNumber(grid, cell, mark);
  if (number?.wholeDigits !== 5 || number.units < 0 || number.currency) return null;
  const { days, microseconds } = afterDay(-EPOCH_SERIAL, Math.round(toDouble(number) * 86_400) * 1e6);
  return {
    days,
    microseconds,
    hasTime: microseconds > 0,
    shortYear: undefined,
    offset: undefined,
    dependsOnSpelling: false,
  };
}
