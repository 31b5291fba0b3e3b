import type { Call, Expression } from "./expressions.ts";
import type { GroupBy, SelectItem, Subquery, Values } from "./queries.ts";
import type { Alias, Name, SqlNodeOf } from "./walk.ts";

export type Table = NamedTable | FunctionTable | DerivedTable | ParenthesizedTable | PivotedTable | Join;

/** A table's span includes its alias and its sample. */
interface Aliased<Kind extends string> extends SqlNodeOf<Kind> {
  alias?: Alias;
  sample?: Sample;
}

/** A table or a CTE: `orders`, `main.orders` or `'orders'`. */
export interface NamedTable extends Aliased<"named-table"> {
  qualifiers: Name[];
  name: Name;
}

export interface FunctionTable extends Aliased<"function-table"> {
  call: Call;
  isLateral: boolean;
  hasOrdinality: boolean;
}

export interface DerivedTable extends Aliased<"derived-table"> {
  body: Subquery | Values;
  isLateral: boolean;
}

export interface ParenthesizedTable extends Aliased<"parenthesized-table"> {
  table: Table;
}

/** `t PIVOT (…) AS p` and `t UNPIVOT (…) AS u` */
export interface PivotedTable extends Aliased<"pivoted-table"> {
  body: Pivot | Unpivot;
}

export interface Join extends SqlNodeOf<"join"> {
  type: "inner" | "left" | "right" | "full" | "cross" | "positional" | "semi" | "anti";
  isNatural: boolean;
  isAsof: boolean;
  left: Table;
  right: Table;
  on?: Expression;
  using?: Name[];
}

/** `PIVOT t ON … USING …` as a query, or `t PIVOT (… FOR … IN …)` as the body of a pivoted table. */
export interface Pivot extends SqlNodeOf<"pivot"> {
  source: Table;
  on: PivotKey[];
  using: SelectItem[];
  groupBy?: GroupBy;
}

export interface PivotKey extends SqlNodeOf<"pivot-key"> {
  expression: Expression;
  /** What follows `IN`. A bare name among the values stands for that text, not for a column. */
  values?: SelectItem[];
  subquery?: Subquery;
  enumName?: Name;
}

/** `UNPIVOT t ON … INTO NAME … VALUE …` as a query, or `t UNPIVOT (… FOR … IN …)` as the body of a pivoted table. */
export interface Unpivot extends SqlNodeOf<"unpivot"> {
  source: Table;
  on: SelectItem[];
  /** Empty without `INTO`, where DuckDB calls the columns `name` and `value`. */
  nameColumns: Name[];
  valueColumns: Name[];
  includesNulls: boolean;
}

export interface Sample extends SqlNodeOf<"sample"> {
  hasSeed: boolean;
}

export type TableSyntax = Table | PivotKey | Sample;
