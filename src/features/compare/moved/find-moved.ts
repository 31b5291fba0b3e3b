import { openCached } from "../../../core/open-cache.ts";
import { openTable, tableInfo } from "../../../core/open-table.ts";
import type { Past, Snapshot } from "../../../core/snapshot.ts";
import type { Engine } from "../../../engine/engine.ts";
import { columnAt, type StoredTable } from "../../../engine/stored-table.ts";
import { textBytes } from "../../../engine/text-bytes.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { filesOf, hasRowOrigins, tableOf } from "../../../model/kinds.ts";
import { trustIn } from "../../../model/received.ts";
import { Refusal } from "../../../model/refusal.ts";
import { valueCount, type Column, type Value } from "../../../model/table.ts";
import { getNode, type NodeId } from "../../../model/workspace.ts";
import type { ColumnChanges } from "../changes/columns.ts";
import type { RowKey } from "../changes/key.ts";
import { summedBelow } from "../changes/summed.ts";
import { compareTables, type TableDiff } from "../queries/diff.ts";
import { countEdits, differencesSql, pairedSql } from "../queries/read-rows.ts";
import type { Baseline } from "./baseline.ts";

/** A table of more values than this is compared only on request. */
export const MOST_UNASKED_VALUES = 500_000;
const MOST_UNASKED_TEXT_BYTES = 20_000_000;
const MOST_UNASKED_BYTES = 2_000_000;
const MOST_UNASKED_MS = 1000;
export const MOST_MARKS = 100_000;

export interface Moved {
  key: RowKey;
  /** False where rows may have been paired that have nothing to do with each other. */
  isKeySure: boolean;
  columns: ColumnChanges;
  values: number;
  added: number;
  removed: number;
  /** Absent where there is no key, or too much to mark. */
  marks?: RowMarks;
}

/**
 * What differs from the baseline. Unless `isAsked`, it gives undefined where that would take real work: starting the
 * engine, a slow rebuilding of the earlier table, or comparing large tables. It takes no turn among the jobs.
 */
export async function findMoved(
  snapshot: Snapshot,
  { node, run, before, after }: Baseline,
  { isAsked, signal }: { isAsked: boolean; signal: AbortSignal },
): Promise<Moved | undefined> {
  const isLarge = [before, after].some((table) => valueCount(table) > MOST_UNASKED_VALUES);
  if (!isAsked && (isLarge || !snapshot.tables.find(after.version))) return undefined;
  const { analysis } = snapshot;
  // Giving up on what nobody asked for must not restart the engine under other work.
  const engine = isAsked ? snapshot.engine : snapshot.engine.inBackground();
  const isTooLong = async (table: StoredTable, columns: readonly Column[]): Promise<boolean> =>
    !isAsked && (await textBytes((sql) => engine.query(sql, signal), table, columns)) > MOST_UNASKED_TEXT_BYTES;
  if (tableInfo(analysis, getNode(analysis.workspace, node.id)).version !== after.version) {
    throw new Refusal("table-changed", `${node.name} changed while it was being read. Try again.`);
  }

  const past = snapshot.openPast(run.id);
  try {
    const mayBuild = isAsked || isQuickToBuild(past, node.id);
    if (!mayBuild && !(await openCached(past.snapshot, before, hasRowOrigins(node)))) return undefined;
    // Others may be waiting for the same tables, so only what may take long gets the signal.
    const later = { table: await openTable(snapshot, node), columns: after.columns };
    if (await isTooLong(later.table, later.columns)) return undefined;
    const then = getNode(past.snapshot.workspace, node.id);
    const table = await openTable(past.snapshot, then, isAsked ? signal : undefined);
    if (await isTooLong(table, before.columns)) return undefined;
    const wishes = { kind: node.kind, grain: node.grain, summed: summedBelow(snapshot.analysis, node.id) };
    const diff = await compareTables(engine, { table, columns: before.columns }, later, wishes, signal);
    try {
      const { key, columns, added, removed } = diff;
      const { values, marks } = key.columns ? await readMovedValues(engine, diff, signal) : { values: 0 };
      const isKeySure = diff.keyIsUnique && !key.doubt;
      return { key, isKeySure, columns, values, added: added.count, removed: removed.count, marks };
    } finally {
      await diff.release();
    }
  } finally {
    await past.close();
  }
}

/** A result that was replaced within moments has no cache file. A sender's SQL runs only when a person asks. */
function isQuickToBuild({ run, snapshot: { analysis } }: Past, id: NodeId): boolean {
  if (!trustIn(run.snapshot).mayRunUnasked) return false;
  let [values, bytes, milliseconds] = [0, 0, 0];
  for (const above of upstream(analysis.graph, id)) {
    const node = getNode(analysis.workspace, above);
    const table = tableOf(node, analysis.outcomes);
    values += table ? valueCount(table) : 0;
    for (const { size } of filesOf(node)) bytes += size;
    milliseconds += analysis.outcomes[above]?.result?.durationMs ?? 0;
  }
  return values <= MOST_UNASKED_VALUES && bytes <= MOST_UNASKED_BYTES && milliseconds <= MOST_UNASKED_MS;
}

/** By the later table's rowid: "added", or the row's earlier values by the later table's column. */
export type RowMarks = ReadonlyMap<number, "added" | ReadonlyMap<number, Value>>;

/** Reads the marks out of the engine, so that showing them holds no table there. */
async function readMovedValues(
  engine: Engine,
  diff: TableDiff,
  signal: AbortSignal,
): Promise<Pick<Moved, "values" | "marks">> {
  const { columns, edited, added } = diff;
  const [pairs, differs] = [pairedSql(diff, edited.table), differencesSql(diff)];
  const counts = edited.count > 0 ? await countEdits(engine, diff, edited, signal) : [];
  const values = counts.reduce((sum, each) => sum + each, 0);
  if (values + added.count > MOST_MARKS) return { values };

  const earlier = new Map<number, Map<number, Value>>();
  for (const [at, column] of columns.shared.entries()) {
    if (!counts[at]) continue;
    const sql = `SELECT e.new_rid, a.${columnAt(column.before.index)}::VARCHAR FROM ${pairs} WHERE ${differs[at]}`;
    for (const [rowid, value] of await engine.query(sql, signal)) {
      const row = earlier.get(Number(rowid)) ?? new Map<number, Value>();
      earlier.set(Number(rowid), row.set(column.after.index, value));
    }
  }
  const marks = new Map<number, "added" | Map<number, Value>>(earlier);
  for (const [rowid] of await engine.query(`SELECT rid FROM ${added.table}`, signal)) marks.set(Number(rowid), "added");
  return { values, marks };
}
