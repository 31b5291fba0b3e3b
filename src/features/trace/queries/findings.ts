import type { StoredTable } from "../../../engine/stored-table.ts";
import type { Column } from "../../../model/table.ts";
import type { Span } from "../../../sql/tokens.ts";

/** Some rows of a stored table. `table` suits a FROM clause, with one column, `rid`: their rowids, each once, in no order. */
export interface RowSet {
  table: string;
  count: number;
  /** Columns whose values may be all that tells these rows from the others, as a group's keys do. */
  likelyKey?: readonly number[];
  /** A table whose one row has the same set as `bits`, with a bit for each rowid up to `highest`. */
  bits?: { table: string; highest: number };
}

/** What each row put into one aggregate. */
export interface Contribution {
  /** The function's name in lower case: "sum". */
  name: string;
  call: Span;
  isDistinct: boolean;
  /** How many groups the rows belong to. Only those of one group add up to a figure. */
  groups: number;
  /** The table whose rows are aggregated: an input, or a CTE or subquery. In a join, the one that the value is from. */
  of: { name: string; isInput: boolean; table: StoredTable; columns: readonly Column[] };
  /**
   * Builds a table with a row for each that entered the aggregate, in the order of `of`: its `rid` there, which a join
   * may repeat or leave NULL, and the aggregate's first argument as `value` (1 for `count(*)`).
   */
  load(signal: AbortSignal): Promise<RowSet>;
}
