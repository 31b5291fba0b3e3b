import { openCached } from "../../core/open-cache.ts";
import type { Session } from "../../core/session/session.ts";
import { standIn } from "../../engine/describe-query.ts";
import { withProbe } from "../../engine/lineage-probe.ts";
import type { Scope } from "../../engine/scope.ts";
import { localClock } from "../../model/clock.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { templateOf } from "../../model/graph/references.ts";
import { tableOf } from "../../model/outcomes.ts";
import { markOf } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column } from "../../model/table.ts";
import { getNode, type Cell, type Node, type NodeId } from "../../model/workspace.ts";
import { unknownFlow } from "../../sql/lineage/dependencies.ts";
import type { ColumnFlow } from "../../sql/lineage/flow.ts";
import { hasDynamicPivot, readLineage, type QueryLineage } from "../../sql/lineage/query-lineage.ts";

const remembered = new WeakMap<Session, Map<NodeId, { basis: string; lineage: Promise<QueryLineage> }>>();
const byAnalysis = new WeakMap<Analysis, Map<NodeId, Promise<QueryLineage>>>();

/** How each column of a cell's present SQL is made. Where even its columns cannot be told, the last result's stand in. */
export async function columnLineage(session: Session, cell: NodeId): Promise<ColumnFlow[]> {
  const { analysis } = session;
  const node = getNode(analysis.workspace, cell);
  if (node.kind !== "cell") {
    throw new Refusal("not-a-cell", `${node.name} is a ${node.kind}, so no SQL makes its columns. Choose a cell.`);
  }
  return flowsOf(analysis, node, await lineageOf(session, analysis, node));
}

export function flowsOf({ outcomes }: Analysis, cell: Cell, lineage: QueryLineage): ColumnFlow[] {
  return (
    lineage.flows ?? (lineage.columns ?? tableOf(cell, outcomes)?.columns ?? []).map(({ name }) => unknownFlow(name))
  );
}

export function lineageOf(session: Session, analysis: Analysis, cell: Cell): Promise<QueryLineage> {
  const known = byAnalysis.get(analysis) ?? new Map<NodeId, Promise<QueryLineage>>();
  byAnalysis.set(analysis, known);
  let lineage = known.get(cell.id);
  if (!lineage) {
    // Deferred, so that a long chain of stale cells does not deepen the stack.
    lineage = Promise.resolve().then(() => recall(session, analysis, cell));
    known.set(cell.id, lineage);
    lineage.catch(() => known.delete(cell.id));
  }
  return lineage;
}

async function recall(session: Session, analysis: Analysis, cell: Cell): Promise<QueryLineage> {
  const scope = await standInScope(session, analysis, cell);
  if (!scope) return {};
  const fresh = statusOf(analysis, cell.id).state === "fresh" ? tableOf(cell, analysis.outcomes) : undefined;
  const pivoted = fresh && hasDynamicPivot(cell.sql) ? fresh : undefined;
  const inputs = scope.tables.map(({ name, columns }) => ({ name, columns }));
  const basis = JSON.stringify([cell.sql, inputs, scope.parameters, pivoted?.version]);
  const memory = remembered.get(session) ?? new Map<NodeId, { basis: string; lineage: Promise<QueryLineage> }>();
  remembered.set(session, memory);
  const last = memory.get(cell.id);
  if (last?.basis === basis) return last.lineage;

  const { engine } = session.host;
  const describeOnRows = async (sql: string): Promise<Column[] | undefined> => {
    const real = await realScope(session, analysis, cell, scope);
    return real && withProbe(engine, real, (probe) => probe(sql));
  };
  const lineage = withProbe(engine, scope, (describe) =>
    readLineage(cell.sql, inputs, { describe, ...(pivoted && { describeOnRows, recorded: pivoted.columns }) }),
  );
  memory.set(cell.id, { basis, lineage });
  lineage.catch(() => memory.delete(cell.id));
  return lineage;
}

function inputsOf({ graph, workspace }: Analysis, cell: Cell): Node[] {
  return (graph.inputs.get(cell.id) ?? []).map((id) => getNode(workspace, id));
}

async function standInScope(session: Session, analysis: Analysis, cell: Cell): Promise<Scope | undefined> {
  if (analysis.graph.cycles.has(cell.id) || templateOf(cell)) return undefined;
  const scope: Scope = { tables: [], parameters: [], clock: localClock(session.host.now()) };
  for (const input of inputsOf(analysis, cell)) {
    if (input.kind === "parameter") {
      scope.parameters.push(input);
      continue;
    }
    const isAhead = input.kind === "cell" && statusOf(analysis, input.id).state !== "fresh";
    const columns = (isAhead ? await lineageOf(session, analysis, input) : tableOf(input, analysis.outcomes))?.columns;
    const table = columns && standIn(columns);
    if (!table) return undefined;
    scope.tables.push({ name: input.name, table, columns });
  }
  return scope;
}

/** The stored inputs of a fresh cell that was run here. Nothing is built again for this, and a sender's SQL never runs. */
async function realScope(session: Session, analysis: Analysis, cell: Cell, base: Scope): Promise<Scope | undefined> {
  const result = analysis.outcomes[cell.id]?.result;
  if (!result?.repeatable || markOf(cell, analysis.outcomes) === "sender") return undefined;
  const scope: Scope = { ...base, tables: [], clock: result.clock };
  for (const input of inputsOf(analysis, cell)) {
    const info = tableOf(input, analysis.outcomes);
    if (!info) continue;
    const table = (await openCached(session, info, input.kind === "source")) && session.tables.find(info.version);
    if (!table) return undefined;
    scope.tables.push({ name: input.name, table, columns: info.columns });
  }
  return scope;
}
