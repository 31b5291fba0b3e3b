import { foldName, quoteText } from "../names.ts";
import { formatToRead, formatToWrite } from "./date-patterns.ts";

export type ValueKind = "date" | "timestamp" | "whole" | "number" | "text";

export interface Argument {
  sql: string;
  /** Absent where only the engine could tell. */
  kind?: ValueKind;
  /** The value of a lone string. */
  string?: string;
}

/** A function of SQL Server, Postgres or Snowflake that fails in DuckDB. */
export interface ForeignFunction {
  hint: string;
  /** The numbers of arguments that `translate` takes. */
  takes?: number[];
  /** The call in DuckDB's words. Undefined where it might mean something else. */
  translate?(...args: Argument[]): string | undefined;
  /** DuckDB has the function, and only lacks this way of calling it. */
  failsOnlyWith?(first: Argument): boolean;
}

/** m, w and y are absent: to SQL Server they are a month, a day and a day, and to Snowflake a minute, a week and a year. */
const UNITS = Object.entries({
  year: "years yy yyyy yr",
  quarter: "quarters qq q qtr",
  month: "months mm mon",
  week: "weeks wk ww",
  day: "days dd d",
  hour: "hours hh hr",
  minute: "minutes mi n min",
  second: "seconds ss s sec",
});

function unitOf({ sql, string = sql }: Argument): string | undefined {
  return UNITS.find(([unit, others]) => [unit, ...others.split(" ")].includes(foldName(string)))?.[0];
}

/** Each system starts and numbers its weeks by a setting of its own. */
function countedUnit(argument: Argument): string | undefined {
  const unit = unitOf(argument);
  return unit && unit !== "week" ? quoteText(unit) : undefined;
}

/** A date or time as DuckDB needs it. The others also take a number, or text in the server's own order of day and month. */
function moment({ sql, kind, string }: Argument): string | undefined {
  if (string !== undefined)
    return /^\d{4}-\d\d-\d\d( [\d:.]+)?$/.test(string) ? `TIMESTAMP ${quoteText(string)}` : undefined;
  return kind === undefined || kind === "date" || kind === "timestamp" ? sql : undefined;
}

/** Only by a whole number, since the systems do not agree on a fraction. */
function shifted(date: Argument, { sql, kind }: Argument, unit: string): string | undefined {
  const start = moment(date);
  if (!start || kind !== "whole") return undefined;
  const [, sign, count = `(${sql})`] = /^([-+]?)\s*(\d+)$/.exec(sql) ?? [];
  return `${start} ${sign || "+"} INTERVAL ${count} ${unit.toUpperCase()}`;
}

/** DuckDB makes a TIMESTAMP of a DATE plus an interval, where DATEADD keeps the DATE. */
function dateAdd(part: Argument, count: Argument, date: Argument): string | undefined {
  const unit = unitOf(part);
  const sum = unit && shifted(date, count, unit);
  if (!sum) return undefined;
  if (["hour", "minute", "second"].includes(unit)) return `(${sum})`;
  if (date.kind === undefined) return `cast_to_type(${sum}, ${date.sql})`;
  return date.kind === "date" ? `CAST(${sum} AS DATE)` : `(${sum})`;
}

/** Undefined if any part is. */
function call(name: string, ...args: (string | undefined)[]): string | undefined {
  return args.includes(undefined) ? undefined : `${name}(${args.join(", ")})`;
}

function renamed(name: string, count: number, hint: string): ForeignFunction {
  return { hint, takes: [count], translate: (...args) => call(name, ...args.map(({ sql }) => sql)) };
}

const isBareWord = ({ sql }: Argument): boolean => /^[a-z]+$/i.test(sql);

const NOW = renamed("now", 0, "Write now(), which is the local time at which the run started.");
const UTC = {
  hint: "now() is the local time at which the run started. For UTC, take your offset off: now() - INTERVAL 1 HOUR.",
};
const IF = renamed("if", 3, "Write if(condition, then, else).");
const CAST = {
  hint: "Write CAST(value AS type) or TRY_CAST. For a date in a style, use strftime to write it and strptime to read it.",
};

const FOREIGN_FUNCTIONS: Record<string, ForeignFunction> = {
  isnull: {
    hint: "Write coalesce(value, other), or value IS NULL for a test. coalesce does not cut the other down to the value's type.",
    takes: [2],
    translate(value, other) {
      const isCut = ["whole number", "date timestamp"].includes(`${value.kind} ${other.kind}`);
      // To SQL Server, '' is also the number 0 and the first day of 1900.
      const isConverted = other.string === "" && value.kind !== undefined && value.kind !== "text";
      return isCut || isConverted ? undefined : call("coalesce", value.sql, other.sql);
    },
  },
  nvl: renamed("coalesce", 2, "Write coalesce(value, other)."),
  nvl2: {
    hint: "Write if(value IS NOT NULL, then, else).",
    takes: [3],
    translate: ({ sql }, then, otherwise) =>
      call("if", `${/^[\w.]+$/.test(sql) ? sql : `(${sql})`} IS NOT NULL`, then.sql, otherwise.sql),
  },
  zeroifnull: { hint: "Write coalesce(value, 0).", takes: [1], translate: ({ sql }) => call("coalesce", sql, "0") },
  iff: IF,
  iif: IF,
  getdate: NOW,
  sysdatetime: NOW,
  getutcdate: UTC,
  sysutcdatetime: UTC,
  sysdate: UTC,
  dateadd: {
    hint: "Add an interval of whole units: day + INTERVAL 1 MONTH, or INTERVAL (n) MONTH. That gives a TIMESTAMP, so cast it for a DATE.",
    takes: [3],
    translate: dateAdd,
  },
  add_months: {
    hint: "Write day + INTERVAL 1 MONTH. That takes 30 April to 30 May, so put last_day(…) around it to stay at a month's end.",
  },
  eomonth: {
    hint: "Write last_day(day), or last_day(day + INTERVAL 1 MONTH) for another month.",
    takes: [1, 2],
    translate: (date, months?: Argument) => call("last_day", months ? shifted(date, months, "month") : moment(date)),
  },
  datediff: {
    hint: "Put the unit in quotes, between dates: datediff('day', start, end). Weeks are whole spans of seven days here.",
    failsOnlyWith: isBareWord,
    takes: [3],
    translate: (part, start, end) => call("datediff", countedUnit(part), moment(start), moment(end)),
  },
  datepart: {
    hint: "Put the unit in quotes: datepart('month', day). Here 'week' is the ISO week, and 'dow' counts from Sunday as 0.",
    failsOnlyWith: isBareWord,
    takes: [2],
    translate: (part, date) => call("datepart", countedUnit(part), moment(date)),
  },
  datefromparts: renamed("make_date", 3, "Write make_date(year, month, day)."),
  to_char: {
    hint: "For a date, write strftime(day, '%d %b %Y %H:%M'), where %m is the month's number and %B its name. For a number, write format('{:,.2f}', amount).",
    takes: [2],
    translate(date, { string = "" }) {
      const format = formatToWrite(string);
      return format && call("strftime", moment(date), quoteText(format));
    },
  },
  format: {
    hint: "For a date, write strftime(day, '%Y-%m'), where %d is the day, %b the month's short name and %B its full one.",
    failsOnlyWith: ({ kind }) => kind === "date" || kind === "timestamp",
    takes: [2],
    translate(date, { string = "" }) {
      if (!/^((yyyy|MM|dd)([-/. ]|$))+$/.test(string)) return undefined;
      return call(
        "strftime",
        date.sql,
        quoteText(string.replace("yyyy", "%Y").replace("MM", "%m").replace("dd", "%d")),
      );
    },
  },
  to_date: {
    hint: "Write CAST(strptime(text, '%d/%m/%Y') AS DATE), where %b is a month's short name, and %y a year from 1969 to 2068. For 2024-12-31, CAST alone will do.",
    takes: [1, 2],
    translate(value, pattern?: Argument) {
      if (!pattern) return value.kind && moment(value) && `CAST(${value.sql} AS DATE)`;
      const format = (value.kind ?? "text") === "text" ? formatToRead(pattern.string ?? "") : undefined;
      return format && `CAST(strptime(${value.sql}, ${quoteText(format)}) AS DATE)`;
    },
  },
  to_number: {
    hint: "Write CAST(text AS DECIMAL(18, 2)), with the decimals that you need, and replace(…) any separators first.",
  },
  charindex: {
    hint: "Write instr(text, sought), with the text first. It tells upper from lower case, which SQL Server usually does not.",
    takes: [2],
    translate: ({ sql, string = "" }, text) => (/^\P{L}+$/u.test(string) ? call("instr", text.sql, sql) : undefined),
  },
  convert: CAST,
  try_convert: CAST,
};

export const TOP_HINT =
  "DuckDB has no TOP. End the query with LIMIT. NULLs sort last here, unless you write NULLS FIRST.";

export function foreignFunction(name: string): ForeignFunction | undefined {
  const key = foldName(name);
  return Object.hasOwn(FOREIGN_FUNCTIONS, key) ? FOREIGN_FUNCTIONS[key] : undefined;
}

export function hintFor(name: string, { hint, failsOnlyWith }: ForeignFunction): string {
  return failsOnlyWith ? hint : `DuckDB has no ${name.toUpperCase()}. ${hint}`;
}

/** What to say in place of the engine's complaint, where another dialect is its cause. The engine only guesses by spelling. */
export function dialectAdvice(complaint: string, sql: string): string | undefined {
  const missing = /Function with name (\w+) does not exist/.exec(complaint)?.[1];
  if (
    (missing === "top" || complaint.startsWith("syntax error")) &&
    /\b(select|distinct)\s+top(\s+\d|\s*\()/i.test(sql)
  )
    return TOP_HINT;
  const bracketed = complaint.startsWith("syntax error") && /(?<![\w)\]])[[`](\p{L}\w*(?: \w+)+)[\]`]/u.exec(sql)?.[1];
  if (bracketed && !/\b(for|is|and|or|not|in|case)\b/i.test(bracketed))
    return `A name with a space goes in double quotes: "${bracketed}".`;
  if (/^No function matches.* 'format\((DATE|TIMESTAMP)/.test(complaint)) return FOREIGN_FUNCTIONS.format.hint;
  const column = /^Referenced column "?(\w+)"? /.exec(complaint)?.[1];
  const caller = column && new RegExp(`\\b(datediff|datepart)\\s*\\(\\s*${column}\\s*,`, "i").exec(sql)?.[1];
  const name = missing ?? caller ?? (column && foldName(column) === "sysdate" ? column : "");
  const known = foreignFunction(name);
  return known && hintFor(name, known);
}
