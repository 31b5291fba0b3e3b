import type { Span } from "../tokens.ts";
import type { Expression } from "../tree/expressions.ts";
import type { Query } from "../tree/queries.ts";
import { nearestAncestor, walk, type SqlNode } from "../tree/walk.ts";

const HOLD_TABLES = ["cte", "derived-table", "query", "set-operation", "function-table", "call"];

/** The expressions whose text DuckDB makes into the name of a column, such as an unaliased `sum(orders.amount)`. */
export function spelledOutSpans(query: Query): Span[] {
  const spans: Span[] = [];
  const subqueryAbove = nearestAncestor(({ kind }) => kind === "subquery");
  walk(query, (node, ancestors) => {
    const subquery = subqueryAbove(node, ancestors);
    if (node.kind !== "item") return;
    const parent = ancestors.at(-1);
    if (
      parent?.kind === "unpivot" ||
      (!node.alias && !hasOwnName(node.expression) && !isValueSubquery(ancestors, subquery))
    )
      spans.push(node);
  });
  return spans;
}

function hasOwnName(expression: Expression): boolean {
  return expression.kind === "parenthesized"
    ? hasOwnName(expression.expression)
    : ["column", "star"].includes(expression.kind);
}

/** Nothing reads the column names of `x > (SELECT avg(x) …)`. A call is left out, as a table function may read them. */
function isValueSubquery(ancestors: readonly SqlNode[], index: number): boolean {
  const holder = index > 0 ? ancestors[index - 1] : undefined;
  return !!holder && !HOLD_TABLES.includes(holder.kind);
}
