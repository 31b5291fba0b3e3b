import { foldName } from "../names.ts";
import type { Span } from "../tokens.ts";
import type { Join, ParenthesizedTable, Table } from "../tree/tables.ts";
import type { Name } from "../tree/walk.ts";

/** A table of a FROM clause, as against the joins and brackets that combine them. */
export type FromItem = Exclude<Table, Join>;

/** A table under the name by which expressions know it. */
export interface Binding {
  table: FromItem;
  name?: Name;
  /** The semi or anti join, or the brackets, outside which it cannot be named. */
  hiddenBy?: Join | ParenthesizedTable;
}

/** The tables of a SELECT, or the one of a PIVOT, UNPIVOT, TABLE or DESCRIBE. */
export interface FromClause {
  tables: readonly Table[];
  /** By their folded names, hidden ones included. */
  bindings: ReadonlyMap<string, Binding[]>;
  /** The query's text from its body on, since ORDER BY sees the tables too. */
  reach: Span;
  owner: "select" | "pivot" | "unpivot" | "table-query" | "describe";
}

/** The right side of such a join only decides which rows stay, and gives no columns. */
export function onlyFilters({ type }: Pick<Join, "type">): boolean {
  return type === "semi" || type === "anti";
}

/**
 * DuckDB reads `(a JOIN b ON …) AS j` as the subquery `(FROM a JOIN b ON …) AS j`. Where the last join has USING it
 * drops the alias and its column list, and `a` and `b` stay in view.
 */
export function isSubquery({ alias, table }: ParenthesizedTable): boolean {
  let inner = table;
  while (inner.kind === "parenthesized-table") inner = inner.table;
  return alias !== undefined && !(inner.kind === "join" && inner.using);
}

/** The alias, or else the table's own name. */
export function nameOf(table: FromItem): Name | undefined {
  const own = table.kind === "named-table" ? table.name : table.kind === "function-table" ? table.call.name : undefined;
  return table.alias?.name ?? own;
}

/** In the order of the text. Brackets that are a subquery count as one table. */
export function bindingsOf(tables: readonly Table[], hiddenBy?: Binding["hiddenBy"]): Binding[] {
  const bindings: Binding[] = [];
  function add(table: Table, hiddenBy: Binding["hiddenBy"]): void {
    if (table.kind === "join") {
      add(table.left, hiddenBy);
      add(table.right, onlyFilters(table) ? table : hiddenBy);
    } else if (table.kind === "parenthesized-table" && !isSubquery(table)) add(table.table, hiddenBy);
    else bindings.push({ table, name: nameOf(table), hiddenBy });
  }
  for (const table of tables) add(table, hiddenBy);
  return bindings;
}

export function bindingsByName(tables: readonly Table[]): FromClause["bindings"] {
  const byName = new Map<string, Binding[]>();
  function add(binding: Binding): void {
    const { name, table } = binding;
    if (table.kind === "parenthesized-table") bindingsOf([table.table], table).forEach(add);
    if (!name) return;
    const namesakes = byName.get(foldName(name.value)) ?? [];
    namesakes.push(binding);
    byName.set(foldName(name.value), namesakes);
  }
  bindingsOf(tables).forEach(add);
  return byName;
}
