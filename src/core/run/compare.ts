import type { Built } from "../../engine/build-table.ts";
import { QueryError } from "../../engine/errors.ts";
import { sameRows } from "../../engine/row-equality.ts";
import { sameColumns, type TableInfo } from "../../model/table.ts";
import { openCached } from "../open-cache.ts";
import type { Snapshot } from "../snapshot.ts";

/** "unknown" where the shapes agree and the stored rows are not there to compare. */
export type Sameness = "same" | "different" | "unknown";

/** Whether a table that has just been built has the rows of the one that it is to replace. */
export async function compareWithEarlier(
  snapshot: Snapshot,
  earlier: TableInfo,
  { table, columns, rowCount }: Built,
  signal: AbortSignal,
): Promise<Sameness> {
  if (earlier.rowCount !== rowCount || !sameColumns(earlier.columns, columns)) return "different";
  try {
    await openCached(snapshot, earlier, table.origins !== undefined);
    const stored = snapshot.tables.find(earlier.version);
    if (!stored) return "unknown";
    return (await sameRows(snapshot.engine, { tables: [stored, table], columns }, rowCount, signal))
      ? "same"
      : "different";
  } catch (error) {
    if (error instanceof QueryError) return "unknown";
    throw error;
  }
}
