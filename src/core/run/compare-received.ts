import type { Built } from "../../engine/build-table.ts";
import { QueryError } from "../../engine/errors.ts";
import { firstUnequalRows, type Pair } from "../../engine/exact-rows.ts";
import { sameColumns, type TableInfo } from "../../model/table.ts";
import { openCached } from "../open-cache.ts";
import type { Snapshot } from "../snapshot.ts";

/** "unknown" where the shapes agree and the received rows are not there to compare. */
export type Comparison = "same" | "different" | "unknown";

export async function compareWithReceived(
  snapshot: Snapshot,
  received: TableInfo,
  built: Built,
  signal: AbortSignal,
): Promise<Comparison> {
  if (received.rowCount !== built.rowCount || !sameColumns(received.columns, built.columns)) return "different";
  await openCached(snapshot, received, built.table.origins !== undefined);
  const theirs = snapshot.tables.find(received.version);
  if (!theirs) return "unknown";

  try {
    const pair: Pair = { tables: [theirs, built.table], columnCount: built.columns.length };
    return (await firstUnequalRows(snapshot.engine, pair, 1, signal)).length === 0 ? "same" : "different";
  } catch (error) {
    if (error instanceof QueryError) return "unknown";
    throw error;
  }
}
