import type { Column } from "../../../model/table.ts";
import type { Span } from "../../../sql/tokens.ts";

/** A place in a cell's SQL that a row does not get past. */
export interface Drop {
  span: Span;
  /** A sentence for a person. */
  reason: string;
}

/** Rows that can be opened. `sql` reads stored tables only, so it runs on any connection while they last. */
export interface RowListing {
  count: number;
  columns: Column[];
  sql: string;
}

/** One thing that a step did to rows. The sentence is `before`, the count with its noun, then `after`. */
export interface StageRemark {
  kind: "dropped" | "kept" | "multiplied" | "looked-up";
  before?: string;
  noun: "row" | "group";
  after: string;
  rows: RowListing;
}

export interface Stage {
  /** "Join customers", "Filter" */
  title: string;
  /** The condition or clause, in the cell's SQL. */
  span?: Span;
  /** Absent where the rows that come in cannot be counted alone. */
  rowsIn?: number;
  rowsOut: number;
  remarks: StageRemark[];
  warnings: string[];
}

/** One SELECT, or what combines or cuts several. */
export interface BlockAccount {
  title: string;
  stages: Stage[];
  /** Why some of its steps are not counted. */
  gap?: string;
}
