import { formatCount } from "../../../model/report/format-number.ts";
import type { ShownNode, ShownTable } from "../resolved.ts";

/** What a reader must be told beside the values of a node that is not fresh. */
export function statusNote({ name, status }: ShownNode): string | undefined {
  if (status.state === "fresh") return undefined;
  return `${name} ${status.state === "failed" ? "has failed" : `is ${status.state}`}. ${status.reason}`;
}

/** What a reader must be told where a table has no rows, or shows only some. */
export function rowsNote({ rows, rowCount, isTooLong }: ShownTable): string | undefined {
  if (rowCount === 0) return "No rows.";
  if (rows.length === rowCount) return undefined;
  const share = `${rows.length === 1 ? "first" : `first ${formatCount(rows.length)}`} of ${formatCount(rowCount)} rows`;
  return isTooLong ? `Only the ${share} are shown: a report's table holds no more.` : `The ${share}.`;
}
