import { contains, type Span } from "../tokens.ts";
import type { Query, QueryBody, Select, With } from "../tree/queries.ts";
import type { Table } from "../tree/tables.ts";
import { childrenOf, type Name, type SqlNode } from "../tree/walk.ts";
import { bindingsByName, type Binding, type FromClause } from "./bindings.ts";
import { isAggregateCall } from "./functions.ts";

/** All that a name can mean at one place in a query. What it does not mean here is looked for in `outer`. */
export interface NameScope {
  from?: FromClause;
  /** The part of `from` that is in view. */
  view?: Span;
  /** A body other than a SELECT, whose own columns are all that its ORDER BY sees. */
  result?: QueryBody;
  /** The SELECT whose aliases and named windows are in view. */
  select?: Select;
  /** In HAVING, outside its aggregates. */
  isAfterGrouping?: boolean;
  /** Those of the lambdas around. */
  parameters?: readonly Name[];
  with?: With;
  outer?: NameScope;
}

export function isInView({ table, hiddenBy }: Binding, { view }: NameScope): boolean {
  return view !== undefined && contains(view, table) && !(hiddenBy && contains(view, hiddenBy));
}

/** The largest tables and joins that are wholly in view. */
export function tablesInView({ from, view }: NameScope): Table[] {
  function within(table: Table): Table[] {
    if (!view || table.end <= view.start || table.start >= view.end) return [];
    if (contains(view, table)) return [table];
    if (table.kind === "join") return [table.left, table.right].flatMap(within);
    return table.kind === "parenthesized-table" ? within(table.table) : [];
  }
  return from?.tables.flatMap(within) ?? [];
}

/** The scope in which each node stands. It takes no columns to tell, and one pass. */
export function readScopes(root: Query): (node: SqlNode) => NameScope {
  const scopes = new Map<SqlNode, NameScope>();

  function visitRest(node: SqlNode, scope: NameScope): void {
    for (const child of childrenOf(node)) if (!scopes.has(child)) visit(child, scope);
  }

  /** DuckDB lets a table see those before it, even without LATERAL. */
  function visitFrom(owner: FromClause["owner"], tables: readonly Table[], reach: Span, outer: NameScope): NameScope {
    const from = { owner, tables, reach, bindings: bindingsByName(tables) };
    let scope: NameScope = { from, outer };
    for (const table of tables) {
      visit(table, scope);
      scope = { from, view: { start: tables[0].start, end: table.end }, outer };
    }
    return scope;
  }

  /** Gives the scope of the ORDER BY that follows a body, in a query that ends at `end`. */
  function visit(node: SqlNode, scope: NameScope, end = node.end): NameScope {
    scopes.set(node, scope);
    const reach = { start: node.start, end };
    switch (node.kind) {
      case "query": {
        const around = node.with ? { with: node.with, outer: scope } : scope;
        if (node.with) visit(node.with, around);
        const inner = visit(node.body, around, node.end);
        if (node.orderBy) visit(node.orderBy, inner);
        visitRest(node, { from: inner.from, outer: around });
        return inner;
      }
      case "subquery":
        return visit(node.query, scope);
      case "select": {
        const inner = { ...visitFrom(node.kind, node.from?.tables ?? [], reach, scope), select: node };
        if (node.having) visit(node.having, { ...inner, isAfterGrouping: true });
        visitRest(node, inner);
        return inner;
      }
      case "table-query":
        return visitFrom(node.kind, [node.table], reach, scope);
      case "pivot":
      case "unpivot":
      case "describe": {
        const source = node.kind === "describe" ? node.target : node.source;
        const inner = visitFrom(node.kind, source.kind === "query" ? [] : [source], reach, scope);
        visitRest(node, inner);
        return { from: inner.from, result: node, outer: scope };
      }
      case "set-operation":
      case "values":
        visitRest(node, scope);
        return { result: node, outer: scope };
      case "join":
        visit(node.left, scope);
        visit(node.right, { from: scope.from, view: node.left, outer: scope });
        visitRest(node, { from: scope.from, view: { start: node.start, end: node.right.end }, outer: scope });
        return scope;
      case "lambda":
      case "comprehension":
        if (node.kind === "comprehension") visit(node.source, scope);
        visitRest(node, { ...scope, parameters: [...(scope.parameters ?? []), ...node.parameters] });
        return scope;
      default:
        visitRest(node, node.kind === "call" && isAggregateCall(node) ? { ...scope, isAfterGrouping: false } : scope);
        return scope;
    }
  }

  visit(root, {});
  return (node) => scopes.get(node) ?? {};
}
