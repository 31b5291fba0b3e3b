import { among, type Rows, type RowSet, type ScratchTables } from "../../../engine/scratch.ts";
import type { StoredTable } from "../../../engine/stored-table.ts";
import { groupedBy } from "../../../model/collections.ts";
import type { Column } from "../../../model/table.ts";
import type { Span } from "../../../sql/tokens.ts";
import type { SqlNode } from "../../../sql/tree/walk.ts";
import type { StoredRelation, TraceContext } from "./context.ts";

/** Among a demand's columns: the row counts as such, so that no column narrows what is behind it. */
export const WHOLE_ROW = -1;

/** Some rows of a table took part, and these of its columns flowed. */
export interface Demand {
  rows: Rows;
  columns: readonly number[];
}

/** What the steps of a trace report to. */
export interface Tracer {
  context: TraceContext;
  /** No columns means the whole row. */
  demand(relation: StoredRelation, rows: Rows, columns: readonly number[]): void;
  /** Gives up on a part of the query: every row of all that it reads may have taken part. */
  widen(part: SqlNode, cause: string): void;
  /** Notes that more rows are passed on than took part. */
  doubt(cause: string): void;
  mark(span: Span): void;
  /** `sql` gives the columns `rid` and `value`. */
  contribute(contribution: Omit<Contribution, "load">, sql: string): void;
}

/** Passes demands on, once the probe's columns are in `table`. */
export type Delivery = (table: string) => Promise<void>;

export function together(deliveries: readonly Delivery[]): Delivery {
  return async (table) => {
    for (const deliver of deliveries) await deliver(table);
  };
}

/** `rid` is an expression on `table`, which may repeat a rowid or give NULL. */
export async function demandRows(
  tracer: Tracer,
  relation: StoredRelation,
  table: string,
  rid: string,
  columns: readonly number[],
  likelyKey?: readonly number[],
): Promise<void> {
  const { context } = tracer;
  const size = await context.count(relation.table);
  const given = `(SELECT ${rid} AS rid FROM ${table})`;
  const marked = await context.store(
    `SELECT bitstring_agg(rid, 0, ${size}) AS bits, count(rid) AS given FROM ${given}`,
  );
  const [counts] = await context.query(`SELECT coalesce(bit_count(bits), 0), given FROM ${marked.table}`);
  const [count, timesGiven] = counts.map(Number);
  if (count === 0) return;

  const bits = { table: marked.table, highest: size };
  // A stored table that repeats no rowid is the list already.
  let listed = `(FROM ${given} WHERE rid IS NOT NULL)`;
  if (timesGiven > count || !context.scratch.has(table)) {
    const isMarked = await among(context, "range", { table: given, bits }, size);
    listed = (await context.store(`SELECT range AS rid FROM range(${size}) WHERE ${isMarked}`)).table;
  }
  tracer.demand(relation, { table: listed, count, bits, likelyKey }, columns);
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

export function sortedColumns(columns: readonly number[]): number[] {
  return columns.length === 0 ? [WHOLE_ROW] : [...new Set(columns)].sort((a, b) => a - b);
}

/** One demand for each set of columns, so that a table which is read along many paths is not traced as many times. */
export async function mergeDemands(
  demands: readonly Demand[],
  scratch: ScratchTables,
  signal: AbortSignal,
): Promise<Demand[]> {
  const byColumns = groupedBy(demands, ({ columns }) => columns.join());
  const merged: Demand[] = [];
  for (const alike of byColumns.values()) {
    merged.push({
      columns: alike[0].columns,
      rows: await scratch.union(
        alike.map(({ rows }) => rows),
        signal,
      ),
    });
  }
  return merged;
}
