import { wordSet } from "./keywords.ts";
import { foldName } from "./names.ts";
import { closesBracket, isName, isWordOrQuoted, keyAt, opensBracket, startsQuery } from "./token-list.ts";
import type { Token } from "./tokens.ts";

/** A dotted name that stands where a table does. */
export interface ScannedTable {
  qualifiers: Token[];
  name: Token;
  /** The index of the name among the tokens. */
  index: number;
  isCall: boolean;
  /** How many brackets are open around it. */
  depth: number;
}

interface Level {
  /** False inside `extract(… FROM …)` and its kin. */
  allowsFrom: boolean;
  isInFrom: boolean;
}

const FUNCTIONS_WITH_FROM = wordSet("extract trim substring overlay");
const BEFORE_TABLE = wordSet("join table describe show summarize pivot pivot_wider unpivot pivot_longer");
const AFTER_FROM = wordSet("select where group having window qualify order limit offset fetch union except intersect");

/** Finds tables by the tokens around them, for SQL that may not parse. It does not tell CTEs from other tables. */
export function scanTables(tokens: readonly Token[]): ScannedTable[] {
  const found: ScannedTable[] = [];
  const outer: Level[] = [];
  let level: Level = { allowsFrom: true, isInFrom: false };
  let expectsTable = false;
  for (const [index, token] of tokens.entries()) {
    const before = keyAt(tokens, index - 1);
    // A keyword is a plain name after a dot or AS.
    const key = token.kind === "word" && (before === "." || before === "as") ? "" : token.key;
    const isPrefix = key === "lateral" || key === "only" || key === ":" || keyAt(tokens, index + 1) === ":";
    if (expectsTable && isPrefix) continue;
    const table = expectsTable && !startsQuery(tokens, index) ? tableAt(tokens, index, outer.length) : undefined;
    if (table) found.push(table);

    if (opensBracket(token)) {
      outer.push(level);
      expectsTable &&= key === "(";
      level = { allowsFrom: !FUNCTIONS_WITH_FROM.has(before), isInFrom: expectsTable };
    } else if (key === "from") {
      const isComparison = before === "distinct" && ["is", "not"].includes(keyAt(tokens, index - 2));
      expectsTable = level.allowsFrom && !isComparison;
      level.isInFrom ||= expectsTable;
    } else {
      const startsHere = index === 0 || before === "(";
      if (closesBracket(token)) level = outer.pop() ?? level;
      if (AFTER_FROM.has(key) || key === ";" || (startsHere && startsQuery(tokens, index))) level.isInFrom = false;
      expectsTable = key === "," ? level.isInFrom : key === "desc" ? startsHere : BEFORE_TABLE.has(key);
      // In `t PIVOT (…)` the table has already been.
      if (key.endsWith("pivot") && level.isInFrom) expectsTable = false;
    }
  }
  return found;
}

function tableAt(tokens: readonly Token[], first: number, depth: number): ScannedTable | undefined {
  let name = tokens[first];
  const isFunction = isWordOrQuoted(name) && keyAt(tokens, first + 1) === "(";
  if (!name || !(isName(name) || name.kind === "string" || isFunction)) return undefined;
  const qualifiers: Token[] = [];
  let index = first;
  for (let next = tokens[index + 2]; next && keyAt(tokens, index + 1) === "."; next = tokens[index + 2]) {
    qualifiers.push(name);
    name = next;
    index += 2;
  }
  return { qualifiers, name, index, isCall: keyAt(tokens, index + 1) === "(", depth };
}

/** A table that a function is given by name, as in `query_table('main.orders')`. */
export interface TableArgument {
  token: Token;
  qualifiers: string[];
  name: string;
}

const TAKE_TABLE_NAMES = wordSet("query_table histogram histogram_values");

export function scanTableArguments(tokens: readonly Token[]): TableArgument[] {
  return scanTables(tokens)
    .filter(({ isCall, name }) => isCall && TAKE_TABLE_NAMES.has(foldName(name.value)))
    .flatMap(({ index }) => constantsAt(tokens, index + 2))
    .map((token) => {
      const parts = (token.value.match(/(?:"[^"]*"|[^".])+/g) ?? []).map((part) => part.replaceAll('"', ""));
      // DuckDB drops a lone `main` here, so that a CTE can capture the name.
      const qualifiers = parts.length === 2 && parts[0] === "main" ? [] : parts.slice(0, -1);
      return { token, qualifiers, name: parts.at(-1) ?? "" };
    });
}

/** One constant, or those that a list starts with. */
function constantsAt(tokens: readonly Token[], first: number): Token[] {
  const isList = keyAt(tokens, first) === "[";
  const found: Token[] = [];
  for (let at = isList ? first + 1 : first; ; at += 2) {
    const token = tokens[at];
    const after = keyAt(tokens, at + 1);
    if (!token || !(token.kind === "string" || isName(token)) || ![",", "]", ")"].includes(after)) return found;
    found.push(token);
    if (!isList || after !== ",") return found;
  }
}
