import { among, type RowSet } from "../../../engine/scratch.ts";
import type { Side } from "../changes/columns.ts";
import { equalSql, formsOf, leftOverSql, RID, SIDES, type RowsBySide, type Sides } from "./sides.ts";

export interface EqualRows {
  rowCounts: Record<Side, number>;
  /** How many pairs of equal rows there are. */
  count: number;
  /** A query for those pairs, as (`old_rid`, `new_rid`). */
  pairsSql: string;
  /** The rows that have no equal partner. */
  rest: RowsBySide;
}

/** Few enough for the processor's cache, and enough that a change makes suspects of only a few rows. */
const BUCKETS = 2 ** 16;

/** Rows that may have changed: those whose hashes fall in a bucket that sums differently on the two sides. */
async function guessChanged(sides: Sides): Promise<Record<Side, RowSet>> {
  const hashes = await sides.storeBoth((side) => {
    const forms = formsOf(sides.columns.shared, side, "t").join(", ");
    return `SELECT (hash(${forms}) >> 16)::BIGINT AS h FROM ${sides[side].table.data} t`;
  });
  const bucket = `(h & ${BUCKETS - 1})::INTEGER`;
  const uneven = await sides.store(`
    SELECT bucket FROM (
      SELECT ${bucket} AS bucket, h FROM ${hashes.before.table} UNION ALL SELECT ${bucket}, -h FROM ${hashes.after.table}
    ) GROUP BY bucket HAVING sum(h) <> 0`);
  return sides.storeBoth(
    (side) => `SELECT rowid AS rid FROM ${hashes[side].table} WHERE ${bucket} IN (FROM ${uneven.table})`,
  );
}

/** Lays the other rows side by side in their order, as (`old_rid`, `new_rid`, `same`), and compares their values. */
function alignOthers(sides: Sides, suspects: Record<Side, RowSet>, rowCounts: Record<Side, number>): Promise<RowSet> {
  return sides.engine.withConnection(async (connection) => {
    const others: string[] = [];
    for (const side of SIDES) {
      const rows = suspects[side];
      const isSuspect = rows.count > 0 ? await among(connection, "rowid", rows, rowCounts[side]) : "false";
      others.push(`(SELECT rowid AS rid, * FROM ${sides[side].table.data} WHERE NOT (${isSuspect}))`);
    }
    const same = `a.rid IS NOT NULL AND b.rid IS NOT NULL AND ${equalSql(sides.columns.shared, "a", "b")}`;
    const aligned = `SELECT a.rid AS old_rid, b.rid AS new_rid, ${same} AS same FROM ${others[0]} a POSITIONAL JOIN ${others[1]} b`;
    return sides.scratch.store(connection, aligned, sides.signal);
  });
}

/**
 * Pairs off the rows that are equal in every shared column, copy for copy. Hashes only guess which rows line up, to
 * spare them the costly grouping: every pair is then compared by value, so a wrong guess costs time alone.
 */
export async function setEqualRowsAside(sides: Sides): Promise<EqualRows> {
  const countOf = (side: Side): Promise<number> => sides.number(`SELECT count(*) FROM ${sides[side].table.data}`);
  const rowCounts = { before: await countOf("before"), after: await countOf("after") };
  if (sides.columns.shared.length === 0) {
    const rest = await sides.storeBoth((side) => `SELECT rowid AS rid, * FROM ${sides[side].table.data}`);
    return { rowCounts, count: 0, pairsSql: "SELECT 0::BIGINT AS old_rid, 0::BIGINT AS new_rid WHERE false", rest };
  }

  const suspects = await guessChanged(sides);
  const aligned = await alignOthers(sides, suspects, rowCounts);
  const unsettled = await sides.storeBoth(
    (side) => `SELECT rowid AS rid, * FROM ${sides[side].table.data}
      WHERE rowid IN (FROM ${suspects[side].table} UNION ALL SELECT ${RID[side]} FROM ${aligned.table} WHERE NOT same)`,
  );
  const grouped = await sides.pairUp(sides.columns.shared, unsettled);
  const rest = await sides.storeBoth(
    (side) => `FROM ${unsettled[side].table} WHERE rid IN (${leftOverSql(grouped, side)})`,
  );
  await sides.scratch.drop(unsettled.before, unsettled.after);
  const pairsSql = `SELECT old_rid, new_rid FROM ${aligned.table} WHERE same
    UNION ALL FROM ${grouped.table} WHERE old_rid IS NOT NULL AND new_rid IS NOT NULL`;
  return { rowCounts, count: rowCounts.after - rest.after.count, pairsSql, rest };
}
