import { inputNodes, scopeOf, storedTables, type QueryRequest, type TableSource } from "../../core/evaluate.ts";
import { openCached } from "../../core/open-cache.ts";
import { tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { standIn, withProbe } from "../../engine/bind-query.ts";
import type { Scope } from "../../engine/scope.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { templateOf } from "../../model/graph/references.ts";
import { hasRowOrigins, isDerived, tableOf } from "../../model/kinds.ts";
import { memoize } from "../../model/memoize.ts";
import { trustIn } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column } from "../../model/table.ts";
import { getNode, type Cell, type NodeId } from "../../model/workspace.ts";
import { unknownFlow, type ColumnFlow } from "../../sql/lineage/flow.ts";
import { hasDynamicPivot, readLineage, type QueryLineage } from "../../sql/lineage/query-lineage.ts";

const remembered = new WeakMap<Cell, { basis: string; lineage: Promise<QueryLineage> }>();
const byAnalysis = memoize<Analysis, Map<NodeId, Promise<QueryLineage>>>(() => new Map());

/** How each column of a cell's present SQL is made. Where even its columns cannot be told, the last result's stand in. */
export async function columnLineage(snapshot: Snapshot, cell: NodeId): Promise<ColumnFlow[]> {
  const { analysis } = snapshot;
  const node = getNode(analysis.workspace, cell);
  if (node.kind !== "cell") {
    throw new Refusal("not-a-cell", `${node.name} is a ${node.kind}, so no SQL makes its columns. Choose a cell.`);
  }
  return flowsOf(analysis, node, await lineageOf(snapshot, node));
}

export function flowsOf({ outcomes }: Analysis, cell: Cell, lineage: QueryLineage): ColumnFlow[] {
  return (
    lineage.flows ?? (lineage.columns ?? tableOf(cell, outcomes)?.columns ?? []).map(({ name }) => unknownFlow(name))
  );
}

export function lineageOf(snapshot: Snapshot, cell: Cell): Promise<QueryLineage> {
  const known = byAnalysis(snapshot.analysis);
  let lineage = known.get(cell.id);
  if (!lineage) {
    // Deferred, so that a long chain of stale cells does not deepen the stack.
    lineage = Promise.resolve().then(() => recall(snapshot, cell));
    known.set(cell.id, lineage);
    lineage.catch(() => known.delete(cell.id));
  }
  return lineage;
}

async function recall(snapshot: Snapshot, cell: Cell): Promise<QueryLineage> {
  const { analysis, engine } = snapshot;
  const scope = await standInScope(snapshot, cell);
  if (!scope) return {};
  const fresh = statusOf(analysis, cell.id).state === "fresh" ? tableOf(cell, analysis.outcomes) : undefined;
  const pivoted = fresh && hasDynamicPivot(cell.sql) ? fresh : undefined;
  const inputs = scope.tables.map(({ name, columns }) => ({ name, columns }));
  const basis = JSON.stringify([cell.sql, inputs, scope.parameters, pivoted?.version]);
  const last = remembered.get(cell);
  if (last?.basis === basis) return last.lineage;

  const describeOnRows = async (sql: string): Promise<Column[] | undefined> => {
    const real = await realScope(snapshot, cell);
    return real && withProbe(engine, real, (probe) => probe(sql));
  };
  const lineage = withProbe(engine, scope, (describe) =>
    readLineage(cell.sql, inputs, { describe, ...(pivoted && { describeOnRows, recorded: pivoted.columns }) }),
  );
  remembered.set(cell, { basis, lineage });
  lineage.catch(() => remembered.delete(cell));
  return lineage;
}

/** Undefined unless each of the cell's inputs has a table in it. */
async function wholeScope(snapshot: Snapshot, request: QueryRequest): Promise<Scope | undefined> {
  const scope = await scopeOf(snapshot, request);
  const isWhole = scope.tables.length + scope.parameters.length === inputNodes(snapshot, request.query).length;
  return isWhole ? scope : undefined;
}

async function standInScope(snapshot: Snapshot, query: Cell): Promise<Scope | undefined> {
  const { analysis } = snapshot;
  if (analysis.graph.cycles.has(query.id) || templateOf(query)) return undefined;
  const tables: TableSource = async (input) => {
    const isAhead = isDerived(input) && statusOf(analysis, input.id).state !== "fresh";
    return standIn((isAhead ? await lineageOf(snapshot, input) : tableOf(input, analysis.outcomes))?.columns);
  };
  return wholeScope(snapshot, { query, tables });
}

/** The stored inputs of a fresh cell that was run here. Nothing is built again for this, and a sender's SQL never runs. */
async function realScope(snapshot: Snapshot, query: Cell): Promise<Scope | undefined> {
  const { analysis } = snapshot;
  const result = analysis.outcomes[query.id]?.result;
  if (!result?.repeatable || !trustIn(result.table).mayRunUnasked) return undefined;
  const tables: TableSource = async (input) =>
    (await openCached(snapshot, tableInfo(analysis, input), hasRowOrigins(input)))
      ? storedTables(snapshot)(input)
      : undefined;
  return wholeScope(snapshot, { query, tables, clock: result.clock });
}
