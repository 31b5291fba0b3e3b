import type { StoredTable } from "../engine/stored-table.ts";
import { canRebuild, isOnlyCopy, statusOf, type Analysis } from "../model/freshness/freshness.ts";
import { asTableNode, hasRowOrigins, isDerived, isTableNode, tableOf, type TableNode } from "../model/kinds.ts";
import { waitOf } from "../model/origins.ts";
import { Refusal } from "../model/refusal.ts";
import { sameColumns, type TableInfo } from "../model/table.ts";
import type { Cell, Node } from "../model/workspace.ts";
import { build } from "./evaluate.ts";
import { openCached, openOnlyCopy } from "./open-cache.ts";
import { adoptRebuilt } from "./rebuilt.ts";
import type { Snapshot } from "./snapshot.ts";
import { rebuildSource } from "./source-table.ts";

/** A cell's stored result is gone and cannot be made again. The cell is stale from then on. */
export class ResultGone extends Refusal {
  constructor(cell: Cell) {
    super("result-gone", `The result of ${cell.name} is no longer stored. Run the cell again.`);
  }
}

/** A past run's result is not stored, and its SQL and inputs would not give it again. */
function goneFromPast(analysis: Analysis, cell: Cell): Refusal {
  if (statusOf(analysis, cell.id).state !== "fresh") {
    return new Refusal(
      "stale-then",
      `${cell.name} was not fresh in that run, so its rows were not kept. Pick another run.`,
    );
  }
  const message = `The result that ${cell.name} had in that run is no longer stored, and cannot be made again. Pick another run.`;
  return new Refusal("past-result-gone", message);
}

export function tableInfo({ outcomes }: Analysis, node: Node): TableInfo {
  const info = tableOf(node, outcomes);
  if (info) return info;
  if (waitOf(node)) throw new Refusal("no-result", `${node.name} ${waitOf(node)}. Give it one first.`);
  const cause = isTableNode(node) ? "has no result yet. Run it first" : `is a ${node.kind}, and has no rows`;
  throw new Refusal("no-result", `${node.name} ${cause}.`);
}

/** Makes a node's table readable: from memory, else from its cache file, else by building it again. */
export async function openTable(snapshot: Snapshot, node: Node, signal?: AbortSignal): Promise<StoredTable> {
  const info = tableInfo(snapshot.analysis, node);
  const table = await snapshot.tables.findOr(info.version, () => restore(snapshot, asTableNode(node), info, signal));
  if (!table) throw new Refusal("table-changed", `${node.name} changed while it was being read. Try again.`);
  return table;
}

async function restore(snapshot: Snapshot, node: TableNode, info: TableInfo, signal?: AbortSignal): Promise<void> {
  const opening = isOnlyCopy(snapshot.analysis, node)
    ? openOnlyCopy(snapshot, info, node.name)
    : openCached(snapshot, info, hasRowOrigins(node));
  if (await opening) return;
  await (isDerived(node) ? rebuildCell(snapshot, node, signal) : rebuildSource(snapshot, node, signal));
  snapshot.observer?.onrebuilt();
}

/** On the recorded clock, so that the same rows come out. */
async function rebuildCell(snapshot: Snapshot, cell: Cell, signal?: AbortSignal): Promise<void> {
  const { analysis, tables } = snapshot;
  const result = analysis.outcomes[cell.id]?.result;
  try {
    if (!result || !canRebuild(analysis, cell)) throw new ResultGone(cell);
    const built = await build(snapshot, { query: cell, clock: result.clock, signal });
    const hasShape = sameColumns(built.columns, result.table.columns) && built.rowCount === result.table.rowCount;
    if (!hasShape) await tables.discard(built.table);
    else if (await adoptRebuilt(snapshot, result.table, built.table, signal)) return;
    if (snapshot.past) {
      const fault = `The result that ${cell.name} had in that run is no longer stored, and making it again gives other rows`;
      throw new Refusal("past-result-gone", `${fault}. Pick another run.`);
    }
    throw new ResultGone(cell);
  } catch (error) {
    if (!(error instanceof ResultGone)) throw error;
    if (snapshot.past) throw goneFromPast(analysis, cell);
    if (result) snapshot.observer?.onlost(cell.id, result);
    throw new ResultGone(cell);
  }
}
