import type { Expression, WindowSpec } from "./expressions.ts";
import type { NamedTable, Pivot, Sample, Table, Unpivot } from "./tables.ts";
import type { Alias, Name, SqlNodeOf } from "./walk.ts";

export interface Query extends SqlNodeOf<"query"> {
  with?: With;
  body: QueryBody;
  orderBy?: OrderBy;
  limit?: Limit;
  offset?: Clause<"offset">;
}

export type QueryBody = Select | SetOperation | Values | Subquery | TableQuery | Describe | Pivot | Unpivot;

export interface With extends SqlNodeOf<"with"> {
  isRecursive: boolean;
  ctes: Cte[];
}

export interface Cte extends SqlNodeOf<"cte"> {
  name: Name;
  columns: Name[];
  /** `USING KEY (…)` */
  key: SelectItem[];
  materialized?: boolean;
  body: Subquery;
}

/** A query with its parentheses. */
export interface Subquery extends SqlNodeOf<"subquery"> {
  query: Query;
}

export interface Select extends SqlNodeOf<"select"> {
  /** Absent in a bare `FROM t`, which selects `*`. It stands after `from` in `FROM t SELECT a`. */
  list?: SelectList;
  from?: From;
  where?: Clause<"where">;
  groupBy?: GroupBy;
  having?: Clause<"having">;
  windows?: Windows;
  qualify?: Clause<"qualify">;
  sample?: Sample;
}

export interface SelectList extends SqlNodeOf<"select-list"> {
  isDistinct: boolean;
  distinctOn: Expression[];
  items: SelectItem[];
}

export interface SelectItem extends SqlNodeOf<"item"> {
  expression: Expression;
  alias?: Alias;
}

export interface From extends SqlNodeOf<"from"> {
  tables: Table[];
}

export interface Clause<Kind extends string> extends SqlNodeOf<Kind> {
  expression: Expression;
}

export interface GroupBy extends SqlNodeOf<"group-by"> {
  isAll: boolean;
  items: (Expression | GroupingSets)[];
}

/** One set is a `row` (empty for `()`), or a single expression. */
export interface GroupingSets extends SqlNodeOf<"grouping-sets"> {
  form: "sets" | "rollup" | "cube";
  items: (Expression | GroupingSets)[];
}

export interface Windows extends SqlNodeOf<"windows"> {
  definitions: WindowDefinition[];
}

export interface WindowDefinition extends SqlNodeOf<"window-definition"> {
  name: Name;
  window: WindowSpec;
}

export interface OrderBy extends SqlNodeOf<"order-by"> {
  items: OrderItem[];
}

export interface OrderItem extends SqlNodeOf<"order-item"> {
  /** Absent in `ORDER BY ALL`. */
  expression?: Expression;
  direction?: "asc" | "desc";
  nulls?: "first" | "last";
}

/** `LIMIT` or `FETCH FIRST`. `LIMIT ALL` and `FETCH FIRST ROW ONLY` have no count. */
export interface Limit extends SqlNodeOf<"limit"> {
  form: "limit" | "fetch";
  count?: Expression;
  isPercent: boolean;
}

export interface SetOperation extends SqlNodeOf<"set-operation"> {
  operator: "union" | "except" | "intersect";
  isAll: boolean;
  isByName: boolean;
  left: QueryBody;
  right: QueryBody;
}

export interface Values extends SqlNodeOf<"values"> {
  rows: ValuesRow[];
}

export interface ValuesRow extends SqlNodeOf<"values-row"> {
  items: Expression[];
}

/** `TABLE t` */
export interface TableQuery extends SqlNodeOf<"table-query"> {
  table: NamedTable;
}

export interface Describe extends SqlNodeOf<"describe"> {
  form: "describe" | "summarize";
  target: Query | NamedTable;
}

export type QueryNode =
  | Query
  | QueryBody
  | With
  | Cte
  | SelectList
  | SelectItem
  | From
  | Clause<"where">
  | Clause<"having">
  | Clause<"qualify">
  | Clause<"offset">
  | GroupBy
  | GroupingSets
  | Windows
  | WindowDefinition
  | OrderBy
  | OrderItem
  | Limit
  | ValuesRow;
