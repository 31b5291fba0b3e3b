import type { RowSet } from "../../../engine/scratch.ts";
import type { StoredTable } from "../../../engine/stored-table.ts";
import type { Column } from "../../../model/table.ts";
import type { Span } from "../../../sql/tokens.ts";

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
