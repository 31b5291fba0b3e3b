import { capacityOf, neighbours, parseDecimal, ungrouped } from "../../../engine/decimal.ts";
import type { Engine } from "../../../engine/engine.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { digitsText } from "../../../model/digits.ts";
import { Refusal } from "../../../model/refusal.ts";
import { isNumericType, type Column } from "../../../model/table.ts";
import { quoteText } from "../../../sql/names.ts";
import { comparisonKind, type ComparisonKind, type FilterCondition, type ViewSettings } from "./settings.ts";

type Bound = ">=" | "<=";

interface Subject extends Column {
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
  return new Refusal("bad-filter", `“${text}” does not fit ${name}, whose type is ${type}. Enter ${words}.`);
}

/** A cast would round 2.5 to a whole 3, and fail beyond the type's ends, so the bound is worked out here. */
function exactBound(column: Subject, side: Bound, text: string): string {
  const number = parseDecimal(ungrouped(text.trim()));
  if (!number) throw misfit(column, text, WANTED.exact.words);
  const { scale, least, most } = capacityOf(column.type);
  const units = neighbours(number, scale)[side === ">=" ? 1 : 0];
  if (units < least || units > most) return units < least === (side === ">=") ? `${column.sql} IS NOT NULL` : "false";
  return `${column.sql} ${side} '${digitsText({ units, scale })}'::${column.type}`;
}

async function boundSql(engine: Engine, column: Subject, side: Bound, text: string): Promise<string> {
  const family = comparisonKind(column.type);
  if (family === "text") return `${column.sql}::VARCHAR ${side} ${quoteText(text)}`;
  if (family === "exact") return exactBound(column, side, text);

  const { words, shape } = WANTED[family];
  const written = ungrouped(text.trim());
  // A day stands for all its moments.
  const isDay = family === "timestamp" && DAY.test(written);
  const value = `TRY_CAST(${quoteText(written)} AS ${isDay ? "DATE" : column.type})`;
  if (shape?.test(written) === false || (await engine.query(`SELECT 1 WHERE ${value} IS NULL`)).length > 0) {
    throw misfit(column, text, words);
  }
  const test = `${column.sql}${isDay ? "::TIMESTAMP::DATE" : ""} ${side} ${value}`;
  // DuckDB puts NaN above every number.
  return family === "float" ? `${test} AND isnan(${column.sql}) = isnan(${value})` : test;
}

/** A number is found as the grid shows it, too. */
function containsSql({ sql, type }: Subject, text: string): string {
  const sought = isNumericType(type) ? ungrouped(text) : text;
  return `contains(lower(${sql}::VARCHAR), lower(${quoteText(sought)}))`;
}

async function conditionSql(engine: Engine, column: Subject, condition: FilterCondition): Promise<string> {
  const shown = `${column.sql}::VARCHAR`;
  const between = async (from: string, to: string): Promise<string> => {
    const lower = from === "" ? "true" : await boundSql(engine, column, ">=", from);
    return `${lower} AND ${to === "" ? "true" : await boundSql(engine, column, "<=", to)}`;
  };
  switch (condition.kind) {
    case "empty":
      return `coalesce(${shown}, '') = ''`;
    case "filled":
      return `${shown} <> ''`;
    case "contains":
      return containsSql(column, condition.text);
    case "equals":
      return condition.text === "" ? `${shown} = ''` : between(condition.text, condition.text);
    case "range":
      return between(condition.from, condition.to);
    case "one-of": {
      const tests = condition.values.map((value) => `${shown} ${value === null ? "IS NULL" : `= ${quoteText(value)}`}`);
      return tests.join(" OR ") || "false";
    }
  }
}

/** What follows `FROM table` to pick and order a view's rows. Ties keep their stored order, and NULL comes last. */
export async function clausesOf(engine: Engine, columns: readonly Column[], settings: ViewSettings): Promise<string> {
  const subjects = columns.map((column, i) => ({ ...column, sql: columnAt(i) }));
  const named = (name: string): Subject => {
    const subject = subjects.find((column) => column.name === name);
    if (!subject) throw new Refusal("bad-filter", `The table has no column called ${name}.`);
    return subject;
  };
  const { sort, filters, find } = settings;
  const tests: string[] = [];
  for (const { column, condition } of filters) tests.push(await conditionSql(engine, named(column), condition));
  if (find !== "")
    tests.push(`CASE ${subjects.map((each) => `WHEN ${containsSql(each, find)} THEN true`).join(" ")} END`);

  const where = tests.map((test) => `(${test})`).join(" AND ") || "true";
  if (!sort) return `WHERE ${where} ORDER BY rowid`;
  const { sql, type } = named(sort.column);
  // By bytes, "Zoe" would come before "adam".
  const key = type === "VARCHAR" ? `lower(strip_accents(${sql}))` : sql;
  return `WHERE ${where} ORDER BY ${key} ${sort.descending ? "DESC" : "ASC"} NULLS LAST, rowid`;
}
