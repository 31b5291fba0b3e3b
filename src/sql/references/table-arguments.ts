import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import { scanTables } from "../table-scan.ts";
import { isName, keyAt } from "../token-list.ts";
import type { Token } from "../tokens.ts";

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
