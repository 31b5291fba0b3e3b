import type { Span } from "../tokens.ts";

/** A column of one of a query's inputs, spelled as the input spells it. */
export interface InputColumn {
  table: string;
  column: string;
}

export type Role = "filter" | "join" | "group" | "order" | "window";

/** How one output column is made. Where that is not known, `kind` says so and both lists are null. */
export interface ColumnFlow {
  column: string;
  kind: "copied" | "renamed" | "computed" | "aggregated" | "constant" | "unknown";
  /** The columns whose values flow into it. */
  from: InputColumn[] | null;
  /** The columns that only decide which rows it has, or in what order. */
  indirect: (InputColumn & { role: Role })[] | null;
  /** The expressions that produce it, outermost first. */
  expressions: Span[];
}

export function unknownFlow(column: string): ColumnFlow {
  return { column, kind: "unknown", from: null, indirect: null, expressions: [] };
}
