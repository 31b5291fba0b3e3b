import { parse } from "../../../../sql/grammar/parse.ts";
import { wordSet } from "../../../../sql/keywords.ts";
import { calledAt } from "../../../../sql/references/mentions.ts";
import { keyAt } from "../../../../sql/token-list.ts";
import type { Token } from "../../../../sql/tokens.ts";
import { nodesOf, type SqlNode } from "../../../../sql/tree/walk.ts";

/** Syntax of DuckDB's that few other warehouses take. */
export interface DialectNote {
  syntax: string;
  /** What to write there, as a sentence. */
  instead: string;
}

type Rule<Test> = [syntax: string, instead: string, test: Test];

const LIST_COLUMNS = "List the columns.";
const NESTED = "Use the warehouse's own nested types.";

const NODE_RULES: Rule<(node: SqlNode) => boolean>[] = [
  [
    "FROM first",
    "Start with SELECT.",
    (node) => node.kind === "select" && !!node.from && (!node.list || node.list.start > node.from.start),
  ],
  ["GROUP BY ALL", LIST_COLUMNS, (node) => node.kind === "group-by" && node.isAll],
  ["* EXCLUDE", LIST_COLUMNS, (node) => node.kind === "star" && node.exclude.length > 0],
  ["* REPLACE", LIST_COLUMNS, (node) => node.kind === "star" && node.replace.length > 0],
  ["* RENAME", LIST_COLUMNS, (node) => node.kind === "star" && node.rename.length > 0],
  ["COLUMNS(…)", LIST_COLUMNS, ({ kind }) => kind === "columns"],
  ["#1", "Name the column.", ({ kind }) => kind === "position"],
  ["name: value", "Write value AS name.", (node) => node.kind === "item" && node.alias?.name.start === node.start],
  ["QUALIFY", "Filter a subquery.", ({ kind }) => kind === "qualify"],
  ["UNION BY NAME", "List the columns in one order.", (node) => node.kind === "set-operation" && node.isByName],
  ["ASOF JOIN", "Join by inequality, and keep the nearest row.", (node) => node.kind === "join" && node.isAsof],
  ["POSITIONAL JOIN", "Join on a key.", (node) => node.kind === "join" && node.type === "positional"],
  ["SEMI JOIN", "Use EXISTS.", (node) => node.kind === "join" && node.type === "semi"],
  ["ANTI JOIN", "Use NOT EXISTS.", (node) => node.kind === "join" && node.type === "anti"],
  ["PIVOT", "Aggregate a CASE for each column.", ({ kind }) => kind === "pivot"],
  ["UNPIVOT", "Use UNION ALL.", ({ kind }) => kind === "unpivot"],
  ["DESCRIBE or SUMMARIZE", "Write out the aggregates.", ({ kind }) => kind === "describe"],
  ["SAMPLE", "Use the warehouse's own sampling.", ({ kind }) => kind === "sample"],
  ["FILTER (WHERE …)", "Aggregate a CASE.", (node) => node.kind === "call" && !!node.filter],
  ["value.function()", "Write function(value).", (node) => node.kind === "call" && !!node.receiver],
  ["[…]", NESTED, ({ kind }) => ["list", "comprehension", "subscript", "slice"].includes(kind)],
  ["{…}", NESTED, ({ kind }) => kind === "struct" || kind === "map"],
  ["lambda", "Unnest the list.", ({ kind }) => kind === "lambda"],
];

/** Each test is a run of tokens. */
const TOKEN_RULES: Rule<string>[] = [
  ["ORDER BY ALL", LIST_COLUMNS, "order by all"],
  ["DISTINCT ON", "Filter by row_number().", "distinct on"],
  ["::", "Use CAST.", "::"],
  ["//", "Truncate the quotient.", "//"],
  ["**", "Use power().", "**"],
  ["==", "Use =.", "=="],
  ["ILIKE", "Use LIKE on lower().", "ilike"],
  ["GLOB", "Use LIKE.", "glob"],
  [", FROM", "Drop the trailing comma.", ", from"],
  ["HUGEINT", "Use DECIMAL(38,0).", "hugeint"],
];

const FUNCTIONS = wordSet(`
  arg_max arg_min argmax argmin date_diff date_sub dayname epoch epoch_ms favg first fsum generate_series histogram last
  list make_date monthname printf product quantile quantile_cont quantile_disc query_table range regexp_extract
  regexp_full_match regexp_matches str_split strftime string_split strptime time_bucket today try_cast try_strptime unnest`);

export function dialectNotes(sql: string): DialectNote[] {
  const parsed = parse(sql);
  const nodes = parsed.ok ? nodesOf(parsed.query) : [];
  const rules = [
    ...NODE_RULES.filter(([, , test]) => nodes.some(test)),
    ...TOKEN_RULES.filter(([, , run]) => holdsRun(parsed.tokens, run.split(" "))),
  ];
  const called = new Set(parsed.tokens.map((_, index) => calledAt(parsed.tokens, index)));
  const functions = [...called].filter((name) => FUNCTIONS.has(name) || /^(list|struct|map)_\w+$/.test(name));
  return [
    ...rules.map(([syntax, instead]) => ({ syntax, instead })),
    ...functions.map((name) => ({ syntax: `${name}()`, instead: "Use the warehouse's own function." })),
    ...(parsed.ok ? [] : [{ syntax: "…", instead: "Whence could not read all of this SQL, so there may be more." }]),
  ];
}

function holdsRun(tokens: readonly Token[], keys: readonly string[]): boolean {
  return tokens.some((_, index) => keys.every((key, offset) => keyAt(tokens, index + offset) === key));
}
