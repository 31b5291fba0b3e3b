import { withoutClosingSemicolons } from "../token-list.ts";
import { spanOf, tokenize, type Span, type Token } from "../tokens.ts";
import type { Query } from "../tree/queries.ts";
import { walk } from "../tree/walk.ts";
import { Cursor, ParseError } from "./cursor.ts";
import { readQuery } from "./query.ts";

/** No tree is deeper, so its readers may recurse. DuckDB's own limit on an expression is 1,000. */
const MAX_TREE_DEPTH = 1100;

/** `tokens` lacks the closing semicolons. `keywords` are those that the grammar did not take as names or values. */
export type Parsed =
  | { ok: true; tokens: Token[]; query: Query; keywords: ReadonlySet<Token> }
  | { ok: false; tokens: Token[]; message: string; span: Span };

/** Reads one DuckDB query. Returns on any text. It accepts some that DuckDB refuses: the engine is the judge. */
export function parse(sql: string): Parsed {
  const tokens = withoutClosingSemicolons(tokenize(sql));
  const cursor = new Cursor(tokens);
  try {
    const query = readQuery(cursor);
    if (!cursor.isDone) cursor.fail("the end of the query");
    walk(query, (node, ancestors) => {
      if (ancestors.length >= MAX_TREE_DEPTH)
        throw new ParseError("The query chains too many operations.", spanOf(node));
    });
    return { ok: true, tokens, query, keywords: cursor.keywords };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { ok: false, tokens, message: error.message, span: error.span };
  }
}
