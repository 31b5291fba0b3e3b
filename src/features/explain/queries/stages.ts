import type { Engine } from "../../../engine/engine.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { isNumericType, type Column } from "../../../model/table.ts";
import type { Side } from "../../compare/changes/columns.ts";
import type { TableDiff } from "../../compare/queries/diff.ts";
import type { RowsChange } from "../steps/bridge.ts";
import { isReshaped, keepsItsKind } from "../steps/source-changes.ts";

/** A source part of the way from one version to the next: a query that gives its rows in order, as c0, c1… */
export interface SourceStage {
  sql: string;
  columns: readonly Column[];
  /** The version whose files have these rows, and a query for their places there, in the same order. */
  origins?: { side: Side; sql: string };
}

type StageName = RowsChange["cause"] | "columns" | "row-order";

/** NOT IN, unlike an anti join, leaves the rows in their order. */
function without(table: string, rows: { table: string; count: number }): string {
  return `FROM ${table} ${rows.count > 0 ? `WHERE rowid NOT IN (SELECT rid FROM ${rows.table})` : ""}`;
}

/** Whether the rows that are in both tables stand in another order. */
export async function isReordered(engine: Engine, diff: TableDiff, signal: AbortSignal): Promise<boolean> {
  if (diff.unchanged + diff.edited.count < 2) return false;
  // A window with no order of its own streams, so the cost is one sort.
  const found = await engine.query(
    `SELECT 1 FROM (
      SELECT new_rid < lag(new_rid) OVER () AS fell FROM (SELECT new_rid FROM ${diff.pairs} ORDER BY old_rid)
    ) WHERE fell LIMIT 1`,
    signal,
  );
  return found.length > 0;
}

/** The source after each kind of change, each on top of those before it. Rows keep their old order up to "row-order". */
export function stagesOf(diff: TableDiff, reordered: boolean): Record<StageName, SourceStage> {
  const stage = (side: Side, rowsOf: (table: string) => string): SourceStage => {
    const { table, columns } = diff[side];
    return {
      sql: rowsOf(table.data),
      columns,
      origins: table.origins ? { side, sql: rowsOf(table.origins) } : undefined,
    };
  };
  const staying = stage("after", (table) => without(table, diff.added));
  const reshaped = reordered ? stage("after", (table) => inOldOrder(diff, "a.*", table)) : staying;
  return {
    "rows-removed": stage("before", (table) => without(table, diff.removed)),
    "rows-edited": isReshaped(diff.columns) ? { ...reshaped, ...editedStage(diff) } : reshaped,
    columns: reshaped,
    "row-order": staying,
    "rows-added": stage("after", (table) => `FROM ${table}`),
  };
}

/** The source where, of one kind of change, only `some` rows have been applied. */
export function partialStage(diff: TableDiff, kind: "removed" | "edited" | "added", some: RowSet): SourceStage {
  const { before, after } = diff;
  if (kind === "removed") return { sql: without(before.table.data, some), columns: before.columns };
  const others = `(FROM ${diff[kind].table} EXCEPT FROM ${some.table})`;
  if (kind === "edited") return editedStage(diff, others);
  return { sql: without(after.table.data, { table: others, count: diff.added.count }), columns: after.columns };
}

function inOldOrder({ before, after, pairs }: TableDiff, list: string, later = after.table.data): string {
  return `SELECT ${list} FROM ${pairs} p JOIN ${before.table.data} b ON b.rowid = p.old_rid
    JOIN ${later} a ON a.rowid = p.new_rid ORDER BY p.old_rid`;
}

/** The new values in the earlier columns, save in the edited rows that the query `spared` gives. */
function editedStage(diff: TableDiff, spared?: string): SourceStage {
  const { before, columns } = diff;
  const edits = before.columns.map((column, index) => {
    const shared = columns.shared.find((each) => each.before.index === index);
    const was = `b.${columnAt(index)}`;
    if (!shared) return { column, sql: was };
    const is = `a.${columnAt(shared.after.index)}`;
    if (keepsItsKind(shared)) return { column: { ...column, type: shared.after.type }, sql: is };
    // A value that the old type cannot hold comes with the new type.
    const cast = `TRY_CAST(${is}::VARCHAR AS ${column.type})`;
    // A cast rounds 10.5 to 11, and the edit would be given an amount that is in neither file.
    const isWhole = isNumericType(column.type) ? `${cast}::DOUBLE = TRY_CAST(${is}::VARCHAR AS DOUBLE)` : "true";
    return { column, sql: `if(${is} IS NULL, NULL, if(${isWhole}, coalesce(${cast}, ${was}), ${was}))` };
  });
  const list = edits.map(({ sql }, index) => {
    const name = columnAt(index);
    return `${spared ? `if(p.is_spared, b.${name}, ${sql})` : sql} AS ${name}`;
  });
  // Written into each column, the subquery would be a join for each.
  const pairs = spared
    ? `(SELECT *, old_rid IN (SELECT old_rid FROM ${spared}) AS is_spared FROM ${diff.pairs})`
    : diff.pairs;
  return { sql: inOldOrder({ ...diff, pairs }, list.join(", ")), columns: edits.map(({ column }) => column) };
}

/** A query for the rows of one kind of change, with the same columns as in the diff, that are among those traced. */
export function reachingSql(diff: TableDiff, kind: "removed" | "edited" | "added", traced: readonly string[]): string {
  const rids = traced.map((table) => `SELECT rid FROM ${table}`).join(" UNION ALL ");
  if (traced.length === 0) return `FROM ${diff[kind].table} LIMIT 0`;
  if (kind !== "edited") return `FROM ${diff[kind].table} WHERE rid IN (${rids}) ORDER BY rid`;
  // Just before and after the edits, the source has the rows that stay, in their old order.
  const places = `SELECT old_rid, row_number() OVER (ORDER BY old_rid) - 1 AS place FROM ${diff.pairs}`;
  return `FROM ${diff.edited.table}
    WHERE old_rid IN (SELECT old_rid FROM (${places}) WHERE place IN (${rids})) ORDER BY new_rid`;
}

/** The source with only its changed rows: the removed, the edited as they were, the edited as they are, and the added. */
export function changedRowsStage({ before, after, removed, edited, added }: TableDiff): SourceStage {
  const groups = [
    [before, removed, "rid"],
    [before, edited, "old_rid"],
    [after, edited, "old_rid"],
    [after, added, "rid"],
  ] as const;
  const selects = groups.map(([side, rows, order], at) => {
    const rid = rows === edited && side === after ? "new_rid" : order;
    return `SELECT t.*, ${at} AS part, r.${order} AS place FROM ${side.table.data} t JOIN ${rows.table} r ON t.rowid = r.${rid}`;
  });
  const sql = `SELECT * EXCLUDE (part, place) FROM (${selects.join(" UNION ALL ")}) ORDER BY part, place`;
  return { sql, columns: after.columns };
}

/** A query for how many removed, edited and added rows are among some rows of `changedRowsStage`. */
export function countsAmongChangedSql({ removed, edited }: TableDiff, traced: readonly RowSet[]): string {
  const [firstEdited, firstAdded] = [removed.count, removed.count + 2 * edited.count];
  return `SELECT count(*) FILTER (rid < ${firstEdited}),
      count(DISTINCT (rid - ${firstEdited}) % ${edited.count || 1}) FILTER (rid >= ${firstEdited} AND rid < ${firstAdded}),
      count(*) FILTER (rid >= ${firstAdded})
    FROM (${traced.map(({ table }) => `SELECT rid FROM ${table}`).join(" UNION ")})`;
}
