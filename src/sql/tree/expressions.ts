import type { Span } from "../tokens.ts";
import type { OrderBy, SelectItem, Subquery } from "./queries.ts";
import type { Name, NodeOf } from "./walk.ts";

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

export interface Literal extends NodeOf<"literal"> {
  type: "string" | "number" | "boolean" | "null" | "placeholder";
  value: string;
}

/** `a`, `t.a` or `a.field`: only the tables in scope tell which. A bare `current_date` is one too, as in DuckDB. */
export interface Column extends NodeOf<"column"> {
  parts: Name[];
}

/** `#2` */
export interface Position extends NodeOf<"position"> {
  position: number;
}

/** `* LIKE 'a%'` and its kin are operations whose first operand is a star. */
export interface Star extends NodeOf<"star"> {
  /** The table or struct of `t.*`. */
  qualifiers: Name[];
  exclude: Column[];
  replace: SelectItem[];
  rename: SelectItem[];
}

export interface Columns extends NodeOf<"columns"> {
  selector: Expression;
  /** `*COLUMNS(…)` */
  isUnpacked: boolean;
}

/** The arguments of `trim(a FROM b)` and other special syntax are in the order written. */
export interface Call extends NodeOf<"call"> {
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

export interface NamedArgument extends NodeOf<"named-argument"> {
  name: Name;
  value: Expression;
}

/** `(w PARTITION BY … ORDER BY … ROWS …)`, or the bare `w` of `OVER w`. */
export interface WindowSpec extends NodeOf<"window"> {
  base?: Name;
  partitionBy: Expression[];
  orderBy?: OrderBy;
  frame?: Frame;
}

export interface Frame extends NodeOf<"frame"> {
  unit: "rows" | "range" | "groups";
  from: FrameBound;
  to?: FrameBound;
  exclude?: "current row" | "group" | "ties" | "no others";
}

export interface FrameBound extends NodeOf<"frame-bound"> {
  side: "preceding" | "following" | "current";
  /** Absent for UNBOUNDED and CURRENT ROW. */
  distance?: Expression;
}

/** Any operator, in lower case: `+`, `not`, `is not null`, `not between`, `in`, `exists`, `any`, `at time zone`… */
export interface Operation extends NodeOf<"operation"> {
  operator: string;
  operands: Expression[];
}

/** `CAST(a AS t)`, `a::t`, or a typed literal such as `DATE '2026-01-01'`. */
export interface Cast extends NodeOf<"cast"> {
  operand: Expression;
  type: Span;
  isTry: boolean;
}

export interface Interval extends NodeOf<"interval"> {
  amount: Expression;
  unit?: string;
}

export interface Case extends NodeOf<"case"> {
  operand?: Expression;
  branches: Branch[];
  otherwise?: Expression;
}

export interface Branch extends NodeOf<"branch"> {
  when: Expression;
  result: Expression;
}

/** `[a, b]` or `(a, b)` */
export interface Collection extends NodeOf<"list" | "row"> {
  items: Expression[];
}

export interface Struct extends NodeOf<"struct"> {
  fields: NamedArgument[];
}

export interface MapLiteral extends NodeOf<"map"> {
  entries: MapEntry[];
}

export interface MapEntry extends NodeOf<"map-entry"> {
  key: Expression;
  value: Expression;
}

/** `(a).b` */
export interface Field extends NodeOf<"field"> {
  operand: Expression;
  name: Name;
}

export interface Subscript extends NodeOf<"subscript"> {
  operand: Expression;
  index: Expression;
}

export interface Slice extends NodeOf<"slice"> {
  operand: Expression;
  from?: Expression;
  to?: Expression;
  step?: Expression;
}

export interface Lambda extends NodeOf<"lambda"> {
  parameters: Name[];
  body: Expression;
}

export interface Comprehension extends NodeOf<"comprehension"> {
  body: Expression;
  parameters: Name[];
  source: Expression;
  condition?: Expression;
}

export interface Parenthesized extends NodeOf<"parenthesized"> {
  expression: Expression;
}

export type ExpressionNode = Expression | WindowSpec | Frame | FrameBound | Branch | MapEntry;
