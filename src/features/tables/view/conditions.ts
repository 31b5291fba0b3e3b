import { capacityOf, neighbours, parseDecimal, ungrouped } from "../../../engine/decimal.ts";
import type { Engine } from "../../../engine/engine.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { digitsText, type Digits } from "../../../model/digits.ts";
import { Refusal } from "../../../model/refusal.ts";
import { isNumericType, type Column, type Value } from "../../../model/table.ts";
import { valuesLabel } from "../../../model/type-words.ts";
import { quoteText } from "../../../sql/names.ts";
import { precisionOf, WIDEST_DECIMAL } from "../../../sql/types.ts";
import {
  comparisonKind,
  soughtNumber,
  type ComparisonKind,
  type FilterCondition,
  type ViewSettings,
} from "./settings.ts";

type Bound = ">=" | "<=" | "=";

/** A column, with the way to write it in SQL. */
export interface Subject extends Column {
  sql: string;
}

const DAY = /^\d{4}-\d\d?-\d\d?$/;

/** The shapes are narrower than DuckDB's casts, which read 01/02/03 as a day in the year 1. */
const WANTED: Record<Exclude<ComparisonKind, "text">, { words: string; shape?: RegExp }> = {
  exact: { words: "a number, such as 1250.50" },
  float: { words: "a number, such as 1250.50" },
  date: { words: "a date, such as 2026-07-31", shape: DAY },
  timestamp: { words: "a date or a moment, such as 2026-07-31 14:30", shape: /^\d{4}-\d\d?-\d\d?($|[ T])/ },
  time: { words: "a time, such as 14:30", shape: /^\d\d?:\d\d(:\d\d(\.\d{1,6})?)?$/ },
  interval: { words: "a length of time, such as 3 days" },
  boolean: { words: "true or false" },
};

function misfit({ name, type }: Column, text: string, words: string): Refusal {
  return new Refusal("bad-filter", `“${text}” does not fit ${name}, which holds ${valuesLabel(type)}. Enter ${words}.`);
}

/** The digits that DuckDB reads without loss from a bare number, whichever type it is then compared with. */
const PLAIN_DIGITS = 15;

function digitCount(number: Digits): number {
  return digitsText(number).replace(/\D/g, "").length;
}

/** The text that the grid shows. */
export function textSql({ sql, type }: Subject): string {
  return type === "VARCHAR" ? sql : `${sql}::VARCHAR`;
}

function exactBound(column: Subject, side: Bound, text: string): string {
  const number = parseDecimal(ungrouped(text.trim()));
  if (!number) throw misfit(column, text, WANTED.exact.words);
  const { scale, least, most } = capacityOf(column.type);
  const whole = Math.max(precisionOf(column.type)?.whole ?? 0, digitCount(number) - number.scale);
  if (digitCount(number) <= PLAIN_DIGITS && whole + Math.max(scale, number.scale) <= WIDEST_DECIMAL) {
    return `${column.sql} ${side} ${digitsText(number)}`;
  }

  // No type holds both. A cast would round 2.5 to a whole 3, and fail beyond the type's ends, so the bound is worked out here.
  const [below, above] = neighbours(number, scale);
  const units = side === ">=" ? above : below;
  const isBeyond = units < least || units > most;
  if (side === "=" && (isBeyond || below !== above)) return "false";
  if (isBeyond) return units < least === (side === ">=") ? `${column.sql} IS NOT NULL` : "false";
  const digits = digitsText({ units, scale });
  return `${column.sql} ${side} ${digitCount({ units, scale }) <= PLAIN_DIGITS ? digits : `'${digits}'::${column.type}`}`;
}

function floatBound({ sql, type }: Subject, side: Bound, value: string): string {
  if (value.endsWith("nan")) return `isnan(${sql})`;
  const number = parseDecimal(value);
  const isPlain = type === "DOUBLE" && number && digitCount(number) <= PLAIN_DIGITS;
  const test = `${sql} ${side} ${isPlain ? value : `'${value}'::${type}`}`;
  // DuckDB puts NaN above every number.
  return side === ">=" ? `${test} AND NOT isnan(${sql})` : test;
}

async function boundSql(engine: Engine, column: Subject, side: Bound, text: string): Promise<string> {
  const family = comparisonKind(column.type);
  if (family === "text") return `${textSql(column)} ${side} ${quoteText(text)}`;
  if (family === "exact") return exactBound(column, side, text);

  const { words, shape } = WANTED[family];
  const written = ungrouped(text.trim());
  // A day stands for all its moments.
  const isDay = family === "timestamp" && DAY.test(written);
  const type = isDay ? "DATE" : column.type;
  const [[value]] = await engine.query(`SELECT TRY_CAST(${quoteText(written)} AS ${type})::VARCHAR`);
  if (shape?.test(written) === false || value === null) throw misfit(column, text, words);
  if (family === "float") return floatBound(column, side, value);
  const subject = isDay ? `${momentSql(column)}::DATE` : column.sql;
  return `${subject} ${side} ${family === "boolean" ? value : `${type} ${quoteText(value)}`}`;
}

/** A date or timestamp, in a type that DuckDB's calendar functions take without time zones. */
export function momentSql({ sql, type }: Subject): string {
  return type === "DATE" || type === "TIMESTAMP" ? sql : `${sql}::TIMESTAMP`;
}

/** A number is found as the grid shows it, too. */
function containsSql(column: Subject, text: string): string {
  const sought = isNumericType(column.type) ? ungrouped(text) : text;
  // Beyond ASCII, JavaScript and DuckDB do not always agree on a letter's lower case.
  const lowered = /^[ -~]*$/.test(sought) ? quoteText(sought.toLowerCase()) : `lower(${quoteText(sought)})`;
  return `contains(lower(${textSql(column)}), ${lowered})`;
}

/** A value that the grid shows, as a literal of the column's own type. Undefined where that has no plain one. */
function literalOf({ type }: Column, value: string): string | undefined {
  if (type === "DATE") return /^\d{4}-\d\d-\d\d$/.test(value) ? `DATE '${value}'` : undefined;
  if (type === "BOOLEAN") return value === "true" || value === "false" ? value : undefined;
  const number = parseDecimal(value);
  const isPlain = number && number.scale === precisionOf(type)?.scale && digitCount(number) <= PLAIN_DIGITS;
  return isPlain && digitsText(number) === value ? value : undefined;
}

function oneOfSql(column: Subject, values: readonly Value[]): string {
  const present = values.filter((value) => value !== null);
  const literals = present.flatMap((value) => literalOf(column, value) ?? []);
  const [subject, listed] =
    literals.length === present.length ? [column.sql, literals] : [textSql(column), present.map(quoteText)];
  const among = listed.length === 1 ? `${subject} = ${listed[0]}` : `${subject} IN (${listed.join(", ")})`;
  if (!values.includes(null)) return listed.length > 0 ? among : "false";
  return listed.length > 0 ? `(${among} OR ${column.sql} IS NULL)` : `${column.sql} IS NULL`;
}

async function conditionSql(engine: Engine, column: Subject, condition: FilterCondition): Promise<string[]> {
  const shown = textSql(column);
  const canBeBlank = comparisonKind(column.type) === "text";
  const bound = async (side: Bound, text: string): Promise<string[]> =>
    text === "" ? [] : [await boundSql(engine, column, side, text)];
  switch (condition.kind) {
    case "empty":
      return [canBeBlank ? `coalesce(${shown}, '') = ''` : `${column.sql} IS NULL`];
    case "filled":
      return [canBeBlank ? `${shown} <> ''` : `${column.sql} IS NOT NULL`];
    case "contains":
      return [containsSql(column, condition.text)];
    case "equals":
      return condition.text === "" ? [`${shown} = ''`] : bound("=", condition.text);
    case "range":
      return [...(await bound(">=", condition.from)), ...(await bound("<=", condition.to))];
    case "one-of":
      return [oneOfSql(column, condition.values)];
  }
}

/** A view's settings as SQL. The grid and the cell that keeps its filter are both made of these, so they agree. */
export interface ViewSql {
  /** A row passes all of these, */
  tests: string[];
  /** and one of these, if there are any. */
  finds: string[];
  order?: string;
}

export async function viewSql(engine: Engine, subjects: readonly Subject[], settings: ViewSettings): Promise<ViewSql> {
  const named = (name: string): Subject => {
    const subject = subjects.find((column) => column.name === name);
    if (!subject) throw new Refusal("bad-filter", `The table has no column called ${name}.`);
    return subject;
  };
  const { sort, filters, find } = settings;
  const tests: string[] = [];
  for (const { column, condition } of filters) tests.push(...(await conditionSql(engine, named(column), condition)));
  const finds =
    find === ""
      ? []
      : subjects.map((each) => containsSql(each, isNumericType(each.type) ? soughtNumber(settings) : find));
  if (!sort) return { tests, finds };
  const { sql, type } = named(sort.column);
  // By bytes, "Zoe" would come before "adam".
  const key = type === "VARCHAR" ? `lower(strip_accents(${sql}))` : sql;
  return { tests, finds, order: sort.descending ? `${key} DESC` : key };
}

/** What follows `FROM table` to pick and order a view's rows. Ties keep their stored order, and NULL comes last. */
export async function clausesOf(engine: Engine, columns: readonly Column[], settings: ViewSettings): Promise<string> {
  const subjects = columns.map((column, i) => ({ ...column, sql: columnAt(i) }));
  const { tests, finds, order } = await viewSql(engine, subjects, settings);
  if (finds.length > 0) tests.push(`CASE ${finds.map((test) => `WHEN ${test} THEN true`).join(" ")} END`);
  return `WHERE ${tests.join(" AND ") || "true"} ORDER BY ${order ? `${order} NULLS LAST, ` : ""}rowid`;
}
