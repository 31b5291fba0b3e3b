import type { Span } from "../tokens.ts";
import type { OrderBy, SelectItem, Subquery } from "./queries.ts";
import type { Name, SqlNodeOf } from "./walk.ts";

export type Expression =
  | Literal
  | Column
  | Position
  | Star
  | Columns
  | Call
  | NamedArgument
  | Operation
  | Cast
  | Interval
  | Case
  | Collection
  | Struct
  | MapLiteral
  | Field
  | Subscript
  | Slice
  | Lambda
  | Comprehension
  | Parenthesized
  | Subquery;

export interface Literal extends SqlNodeOf<"literal"> {
  type: "string" | "number" | "boolean" | "null" | "placeholder";
  value: string;
}

/** `a`, `t.a` or `a.field`: only the tables in scope tell which. A bare `current_date` is one too, as in DuckDB. */
export interface Column extends SqlNodeOf<"column"> {
  parts: Name[];
}

/** `#2` */
export interface Position extends SqlNodeOf<"position"> {
  position: number;
}

/** `* LIKE 'a%'` and its kin are operations whose first operand is a star. */
export interface Star extends SqlNodeOf<"star"> {
  /** The table or struct of `t.*`. */
  qualifiers: Name[];
  exclude: Column[];
  replace: SelectItem[];
  rename: SelectItem[];
}

export interface Columns extends SqlNodeOf<"columns"> {
  selector: Expression;
  /** `*COLUMNS(…)` */
  isUnpacked: boolean;
}

/** The arguments of `trim(a FROM b)` and other special syntax are in the order written. */
export interface Call extends SqlNodeOf<"call"> {
  name: Name;
  /** The `x` of `x.upper()`, which is the first argument. */
  receiver?: Expression;
  arguments: Expression[];
  isDistinct: boolean;
  orderBy?: OrderBy;
  withinGroup?: OrderBy;
  filter?: Expression;
  nulls?: "ignore" | "respect";
  over?: WindowSpec;
}

export interface NamedArgument extends SqlNodeOf<"named-argument"> {
  name: Name;
  value: Expression;
}

/** `(w PARTITION BY … ORDER BY … ROWS …)`, or the bare `w` of `OVER w`. */
export interface WindowSpec extends SqlNodeOf<"window"> {
  base?: Name;
  partitionBy: Expression[];
  orderBy?: OrderBy;
  frame?: Frame;
}

export interface Frame extends SqlNodeOf<"frame"> {
  unit: "rows" | "range" | "groups";
  from: FrameBound;
  to?: FrameBound;
  exclude?: "current row" | "group" | "ties" | "no others";
}

export interface FrameBound extends SqlNodeOf<"frame-bound"> {
  side: "preceding" | "following" | "current";
  /** Absent for UNBOUNDED and CURRENT ROW. */
  distance?: Expression;
}

/** Any operator, in lower case: `+`, `not`, `is not null`, `not between`, `in`, `exists`, `any`, `at time zone`… */
export interface Operation extends SqlNodeOf<"operation"> {
  operator: string;
  operands: Expression[];
}

/** `CAST(a AS t)`, `a::t`, or a typed literal such as `DATE '2026-01-01'`. */
export interface Cast extends SqlNodeOf<"cast"> {
  operand: Expression;
  type: Span;
  isTry: boolean;
}

export interface Interval extends SqlNodeOf<"interval"> {
  amount: Expression;
  unit?: string;
}

export interface Case extends SqlNodeOf<"case"> {
  operand?: Expression;
  branches: Branch[];
  otherwise?: Expression;
}

export interface Branch extends SqlNodeOf<"branch"> {
  when: Expression;
  result: Expression;
}

/** `[a, b]` or `(a, b)` */
export interface Collection extends SqlNodeOf<"list" | "row"> {
  items: Expression[];
}

export interface Struct extends SqlNodeOf<"struct"> {
  fields: NamedArgument[];
}

export interface MapLiteral extends SqlNodeOf<"map"> {
  entries: MapEntry[];
}

export interface MapEntry extends SqlNodeOf<"map-entry"> {
  key: Expression;
  value: Expression;
}

/** `(a).b` */
export interface Field extends SqlNodeOf<"field"> {
  operand: Expression;
  name: Name;
}

export interface Subscript extends SqlNodeOf<"subscript"> {
  operand: Expression;
  index: Expression;
}

export interface Slice extends SqlNodeOf<"slice"> {
  operand: Expression;
  from?: Expression;
  to?: Expression;
  step?: Expression;
}

export interface Lambda extends SqlNodeOf<"lambda"> {
  parameters: Name[];
  body: Expression;
}

export interface Comprehension extends SqlNodeOf<"comprehension"> {
  body: Expression;
  parameters: Name[];
  source: Expression;
  condition?: Expression;
}

export interface Parenthesized extends SqlNodeOf<"parenthesized"> {
  expression: Expression;
}

export type ExpressionNode = Expression | WindowSpec | Frame | FrameBound | Branch | MapEntry;
