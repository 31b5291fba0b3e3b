import { among, type Rows } from "../../../engine/scratch.ts";
import type { Span } from "../../../sql/tokens.ts";
import type { SqlNode } from "../../../sql/tree/walk.ts";
import type { Lab, Relation } from "./context.ts";
import type { Contribution } from "./findings.ts";

/** Among a demand's columns: the row counts as such, so that no column narrows what is behind it. */
export const WHOLE_ROW = -1;

/** Some rows of a table took part, and these of its columns flowed. */
export interface Demand {
  rows: Rows;
  columns: readonly number[];
}

/** What the steps of a trace report to. */
export interface Tracer {
  lab: Lab;
  /** No columns means the whole row. */
  demand(relation: Relation, rows: Rows, columns: readonly number[]): void;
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
  relation: Relation,
  table: string,
  rid: string,
  columns: readonly number[],
  likelyKey?: readonly number[],
): Promise<void> {
  const { lab } = tracer;
  const size = await lab.count(relation.table);
  const given = `(SELECT ${rid} AS rid FROM ${table})`;
  const marked = await lab.store(`SELECT bitstring_agg(rid, 0, ${size}) AS bits, count(rid) AS given FROM ${given}`);
  const [counts] = await lab.query(`SELECT coalesce(bit_count(bits), 0), given FROM ${marked.table}`);
  const [count, timesGiven] = counts.map(Number);
  if (count === 0) return;

  const bits = { table: marked.table, highest: size };
  // A stored table that repeats no rowid is the list already.
  let listed = `(FROM ${given} WHERE rid IS NOT NULL)`;
  if (timesGiven > count || !lab.scratch.has(table)) {
    const isMarked = await among(lab, "range", { table: given, bits }, size);
    listed = (await lab.store(`SELECT range AS rid FROM range(${size}) WHERE ${isMarked}`)).table;
  }
  tracer.demand(relation, { table: listed, count, bits, likelyKey }, columns);
}
