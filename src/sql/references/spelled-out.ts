import type { Span } from "../tokens.ts";
import type { Query } from "../tree/queries.ts";
import { childrenOf, withoutBrackets, type SqlNode } from "../tree/walk.ts";

const HOLD_TABLES = ["cte", "derived-table", "query", "set-operation", "function-table", "call"];

/** The expressions whose text DuckDB makes into the name of a column, such as an unaliased `sum(orders.amount)`. */
export function spelledOutSpans(query: Query): Span[] {
  const spans: Span[] = [];
  /** Nothing reads the column names of `x > (SELECT avg(x) …)`. A call is left out, as a table function may read them. */
  function visit(parent: SqlNode, isValue: boolean): void {
    for (const node of childrenOf(parent)) {
      if (node.kind === "item") {
        const hasName = node.alias || ["column", "star"].includes(withoutBrackets(node.expression).kind);
        if (parent.kind === "unpivot" || (!hasName && !isValue)) spans.push(node);
      }
      visit(node, node.kind === "subquery" ? !HOLD_TABLES.includes(parent.kind) : isValue);
    }
  }
  visit(query, false);
  return spans;
}
