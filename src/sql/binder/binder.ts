import { wordSet } from "../keywords.ts";
import { foldName, sameName } from "../names.ts";
import type { Column, Literal, Position, WindowSpec } from "../tree/expressions.ts";
import type { Query, SelectItem } from "../tree/queries.ts";
import type { Join, Table } from "../tree/tables.ts";
import type { SqlNode } from "../tree/walk.ts";
import { isSubquery, nameOf } from "./bindings.ts";
import {
  columnsOfTable,
  joinColumns,
  keyPairs,
  resolveColumn,
  starColumns,
  withDistinctNames,
  type ColumnBinding,
  type ColumnDefinition,
  type ColumnInView,
  type ResolvedColumn,
} from "./columns.ts";
import { Ctes } from "./ctes.ts";
import { readScopes, tablesInView, type NameScope } from "./scopes.ts";

/** The query uses something whose meaning cannot be worked out. The message completes "It uses…". */
export class Unbindable extends Error {}

/** The columns of a query that reads no table, as the engine gives them. */
export type DescribeQuery = (sql: string) => Promise<readonly Required<ColumnDefinition>[] | undefined>;

/** What a name stands for. A "row" is a table's name used as a value, and "none" reads no column, as `current_date`. */
export type Resolution =
  { kind: "column" | "field" | "row" | "none"; column: ResolvedColumn } | { kind: "alias"; item: SelectItem };

const NONE: Resolution = { kind: "none", column: { name: "", sources: [] } };

const BARE_FUNCTIONS = wordSet(`current_date current_time current_timestamp localtime localtimestamp current_user
  current_role current_catalog current_schema session_user user`);

/**
 * Resolves the names of one query as DuckDB does. The query must be one that the engine accepts. The binder knows
 * no table's columns until it is told them with `define`, so a caller pays only for the blocks that it looks at.
 */
export class Binder {
  readonly sql: string;
  readonly describe: DescribeQuery;
  readonly ctes: Ctes;
  readonly scopeOf: (node: SqlNode) => NameScope;
  readonly #defined = new Map<ColumnBinding["table"], ResolvedColumn[]>();
  readonly #known = new Map<Table, ColumnInView[]>();

  constructor(sql: string, root: Query, describe: DescribeQuery) {
    this.sql = sql;
    this.describe = describe;
    this.ctes = new Ctes(root);
    this.scopeOf = readScopes(root);
  }

  /** Takes the columns that a table, or a body before ORDER BY, has of itself. Gives them as the query knows them. */
  define(table: ColumnBinding["table"], columns: readonly ColumnDefinition[]): ResolvedColumn[] {
    const aliases = "alias" in table ? table.alias?.columns : undefined;
    const bound = withDistinctNames(
      columns.map(({ name, type }, index) => ({
        name: aliases?.[index]?.value ?? name,
        type,
        sources: [{ table, index }],
      })),
    );
    this.#defined.set(table, bound);
    this.#known.clear();
    return bound;
  }

  /** Undefined where it means nothing in the tables defined so far. Text is a name where UNPIVOT lists columns. */
  resolve(node: Column | Position | Literal): Resolution | undefined {
    if (node.kind === "position") {
      const column = this.columnsInView(this.scopeOf(node))[node.position - 1]?.own;
      return column && { kind: "column", column };
    }
    const path = node.kind === "column" ? node.parts.map(({ value }) => value) : [node.value];
    for (let scope: NameScope | undefined = this.scopeOf(node); scope; scope = scope.outer) {
      const meaning = this.#meaningIn(scope, path, node.start);
      if (meaning) return meaning;
    }
    return path.length === 1 && BARE_FUNCTIONS.has(foldName(path[0])) ? NONE : undefined;
  }

  /** What `*` gives on these tables. */
  star(tables: readonly Table[]): ResolvedColumn[] {
    return starColumns(this.columnsOf(tables));
  }

  /** The columns that USING or NATURAL compares. */
  keysOf(join: Join): ResolvedColumn[] {
    return keyPairs(join, this.columnsOf([join.left]), this.columnsOf([join.right])).flat();
  }

  /** A window with what it takes from the named ones on which it builds. */
  windowOf(over: WindowSpec): WindowSpec {
    const definitions = this.scopeOf(over).select?.windows?.definitions ?? [];
    return definitions.reduce((window) => {
      const base = definitions.find(({ name }) => sameName(window.base?.value, name.value))?.window;
      if (!base) return window;
      const { partitionBy, orderBy = base.orderBy, frame = base.frame } = window;
      return { ...base, partitionBy: partitionBy.length > 0 ? partitionBy : base.partitionBy, orderBy, frame };
    }, over);
  }

  columnsInView(scope: NameScope): ColumnInView[] {
    return scope.result ? this.#ownColumns(scope.result) : this.columnsOf(tablesInView(scope));
  }

  columnsOf(tables: readonly Table[]): ColumnInView[] {
    return tables.flatMap((table) => {
      const columns = this.#known.get(table) ?? this.#combine(table);
      this.#known.set(table, columns);
      return columns;
    });
  }

  #combine(table: Table): ColumnInView[] {
    if (table.kind === "join") return joinColumns(table, this.columnsOf([table.left]), this.columnsOf([table.right]));
    if (table.kind === "parenthesized-table" && !isSubquery(table)) return this.columnsOf([table.table]);
    return this.#ownColumns(table, nameOf(table)?.value);
  }

  #ownColumns(table: ColumnBinding["table"], qualifier?: string): ColumnInView[] {
    return (this.#defined.get(table) ?? []).map((own) => ({ qualifier, own }));
  }

  /** DuckDB's order within one scope. */
  #meaningIn(scope: NameScope, path: readonly string[], at: number): Resolution | undefined {
    const [name] = path;
    const isBare = path.length === 1;
    const isParameter = scope.parameters?.some(({ value }) => sameName(value, name));
    if (isParameter && isBare) return NONE;
    const item = isBare ? aliasIn(scope, name, at) : undefined;
    if (item && scope.isAfterGrouping && !isGroupedBy(scope, name)) return { kind: "alias", item };
    const columns = this.columnsInView(scope);
    const found = resolveColumn(columns, path);
    if (found) return { kind: found.hasField ? "field" : "column", column: found.column };
    if (isParameter) return NONE;
    const sources = columnsOfTable(columns, path).flatMap(({ own }) => own.sources);
    if (sources.length > 0) return { kind: "row", column: { name, sources } };
    return item && { kind: "alias", item };
  }
}

/** The last alias of a name that is given before `at`. The RENAME of a star gives aliases too. */
function aliasIn({ select }: NameScope, name: string, at: number): SelectItem | undefined {
  return select?.list?.items
    .flatMap((item) => (item.expression.kind === "star" ? item.expression.rename : item))
    .findLast(({ alias, end }) => end <= at && sameName(alias?.name.value, name));
}

function isGroupedBy({ select }: NameScope, name: string): boolean {
  return !!select?.groupBy?.items.some((key) => key.kind === "column" && sameName(key.parts.at(-1)?.value, name));
}
