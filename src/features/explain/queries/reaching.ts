import type { TableDiff } from "../../compare/queries/diff.ts";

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
