import type { Built } from "../engine/build-table.ts";
import type { Scope } from "../engine/scope.ts";
import type { StoredTable } from "../engine/stored-table.ts";
import { canRebuild, statusOf, type Analysis } from "../model/freshness/freshness.ts";
import { tableOf } from "../model/outcomes.ts";
import { Refusal } from "../model/refusal.ts";
import { sameColumns, type TableInfo } from "../model/table.ts";
import { getNode, isWaiting, type Cell, type Node } from "../model/workspace.ts";
import { executeCell } from "./evaluate.ts";
import { withRoom } from "./memory.ts";
import { openCached, openOnlyCopy } from "./open-cache.ts";
import { rebuildSource } from "./rebuild-source.ts";
import type { Session } from "./session/session.ts";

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

const opening = new WeakMap<Session, Map<string, Promise<void>>>();

export function tableInfo({ outcomes }: Analysis, node: Node): TableInfo {
  const info = tableOf(node, outcomes);
  if (info) return info;
  if (isWaiting(node)) throw new Refusal("no-result", `${node.name} is waiting for a file. Give it one first.`);
  const cause = node.kind === "cell" ? "has no result yet. Run it first" : `is a ${node.kind}, and has no rows`;
  throw new Refusal("no-result", `${node.name} ${cause}.`);
}

/** Makes a node's table readable: from memory, else from its cache file, else by building it again. */
export async function openTable(
  session: Session,
  analysis: Analysis,
  node: Node,
  signal: AbortSignal = new AbortController().signal,
): Promise<StoredTable> {
  const info = tableInfo(analysis, node);
  const found = session.tables.find(info.version);
  if (found) return found;

  const underWay = opening.get(session) ?? new Map<string, Promise<void>>();
  opening.set(session, underWay);
  let restored = underWay.get(info.version);
  if (!restored) {
    restored = restore(session, analysis, node, signal).finally(() => underWay.delete(info.version));
    underWay.set(info.version, restored);
  }
  await restored;
  const table = session.tables.find(info.version);
  if (!table) throw new Refusal("table-changed", `${node.name} changed while it was being read. Try again.`);
  return table;
}

/** A cell's inputs, as they are in `analysis`. */
export async function openScope(
  session: Session,
  analysis: Analysis,
  cell: Cell,
  clock: string,
  signal?: AbortSignal,
): Promise<Scope> {
  const asWritten = session.past && analysis.outcomes[cell.id]?.result?.rounding === "as-recorded";
  const scope: Scope = { tables: [], parameters: [], clock, asWritten };
  for (const id of analysis.graph.inputs.get(cell.id) ?? []) {
    const input = getNode(analysis.workspace, id);
    if (input.kind === "parameter") scope.parameters.push(input);
    else {
      const table = await openTable(session, analysis, input, signal);
      scope.tables.push({ name: input.name, table, columns: tableInfo(analysis, input).columns });
    }
  }
  return scope;
}

/** Runs a cell's query on its inputs as they are in `analysis`, with room in the engine for the result. */
export async function buildCell(
  session: Session,
  analysis: Analysis,
  cell: Cell,
  clock: string,
  signal: AbortSignal,
): Promise<Built> {
  const scope = await openScope(session, analysis, cell, clock, signal);
  return withRoom(session, signal, () => executeCell(session.host, cell, scope, signal));
}

async function restore(session: Session, analysis: Analysis, node: Node, signal: AbortSignal): Promise<void> {
  const info = tableInfo(analysis, node);
  const isOnlyCopy = node.kind === "cell" && !canRebuild(analysis, node);
  if (await (isOnlyCopy ? openOnlyCopy(session, info, node.name) : openCached(session, info, node.kind === "source"))) {
    return;
  }
  if (node.kind === "source") await rebuildSource(session, node, signal);
  if (node.kind === "cell") await rebuildCell(session, analysis, node, signal);
  session.saver.tablesChanged();
}

async function rebuildCell(session: Session, analysis: Analysis, cell: Cell, signal: AbortSignal): Promise<void> {
  const result = analysis.outcomes[cell.id]?.result;
  try {
    if (!result || !canRebuild(analysis, cell)) throw new ResultGone(cell);
    const built = await buildCell(session, analysis, cell, result.clock, signal);
    if (sameColumns(built.columns, result.table.columns) && built.rowCount === result.table.rowCount) {
      return await session.tables.adopt(result.table.version, built.table);
    }
    await session.tables.discard(built.table);
    throw new ResultGone(cell);
  } catch (error) {
    if (!(error instanceof ResultGone)) throw error;
    if (session.past) throw goneFromPast(analysis, cell);
    if (session.state.value.outcomes[cell.id]?.result === result) session.recordOutcome(cell.id, { result: undefined });
    throw new ResultGone(cell);
  }
}
