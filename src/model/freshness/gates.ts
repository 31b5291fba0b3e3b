import { describeCheck } from "../checks/describe.ts";
import { allChecks, checksOf, type PlacedCheck } from "../checks/list.ts";
import { readsOf } from "../checks/reads.ts";
import { blocksWith } from "../checks/thresholds.ts";
import { addTo } from "../collections.ts";
import type { Graph } from "../graph/graph.ts";
import { isTableNode } from "../kinds.ts";
import { getNode, type NodeId, type Workspace } from "../workspace.ts";
import type { Analysis, Status } from "./freshness.ts";
import { awaitedBy, currentEvaluation } from "./verdict.ts";

/** A blocking check, which has to pass before a node can be fresh. It adds no edge to the graph. */
export interface Gate extends PlacedCheck {
  reads: readonly NodeId[];
}

/** By the first nodes that they hold back. Those further down wait because their inputs do. */
export type Gates = ReadonlyMap<NodeId, readonly Gate[]>;

type Wiring = Pick<Analysis, "graph" | "gates">;

/**
 * A check holds back all below its node, save what it needs itself. Each is placed in turn and counts what the earlier
 * ones make it wait for, so that two checks that need each other's cells close no circle.
 */
export function buildGates(workspace: Workspace, graph: Graph): Gates {
  const gates = new Map<NodeId, Gate[]>();
  const blocking = allChecks(workspace)
    .filter(({ check }) => check.severity === "block")
    .map((placed) => ({ ...placed, reads: readsOf(workspace, placed) }))
    // One that reads only its own node needs nothing below it. It goes first, so that it never has to give way.
    .sort((a, b) => Number(a.reads.length > 1) - Number(b.reads.length > 1));
  for (const gate of blocking) {
    const needed = gate.reads.length > 1 ? withNeeds({ graph, gates }, gate.reads) : undefined;
    const below = new Set(graph.readers.get(gate.node.id));
    for (const id of below) {
      if (needed?.has(id)) for (const reader of graph.readers.get(id) ?? []) below.add(reader);
      else addTo(gates, id, gate);
    }
  }
  return gates;
}

/** A node's inputs, and what its gates read. */
export function needsOf({ graph, gates }: Wiring, id: NodeId): readonly NodeId[] {
  const inputs = graph.inputs.get(id) ?? [];
  const own = gates.get(id);
  return own ? [...inputs, ...own.flatMap(({ reads }) => reads)] : inputs;
}

function withNeeds(wiring: Wiring, ids: Iterable<NodeId>): Set<NodeId> {
  const all = new Set(ids);
  for (const id of all) for (const needed of needsOf(wiring, id)) all.add(needed);
  return all;
}

/** The nodes, and all that has to be fresh for them to be fresh and for their own blocking checks to be evaluated. */
export function neededFor(analysis: Analysis, ids: Iterable<NodeId>): Set<NodeId> {
  const { workspace } = analysis;
  const withReads = [...ids].flatMap((id) => {
    const node = analysis.statuses.has(id) ? getNode(workspace, id) : undefined;
    if (!isTableNode(node)) return [id];
    const blocking = checksOf(node).filter(({ severity }) => severity === "block");
    return [id, ...blocking.flatMap((check) => readsOf(workspace, { node, check }))];
  });
  return withNeeds(analysis, withReads);
}

/** The status that a gate puts on what it holds back. Undefined once its check has passed, or only warns. */
export function holdOf(analysis: Analysis, gate: Gate): Status | undefined {
  const { workspace, statuses } = analysis;
  const finding = currentEvaluation(analysis, gate)?.finding;
  const state = finding?.state;
  if (finding && (state === "passed" || !blocksWith(gate.check, finding))) return undefined;
  const waits = `It waits for the check “${describeCheck(workspace, gate.check)}” on ${gate.node.name}`;
  if (state) {
    const reason = `${waits}, which ${state === "failed" ? "failed" : "could not be evaluated"}.`;
    return { state: "blocked", origin: gate.node.id, check: gate.check.id, reason };
  }
  for (const { id, name } of awaitedBy(analysis, gate)) {
    const status = statuses.get(id);
    if (status?.state === "blocked") return { ...status, reason: `${waits}. That needs ${name}, which is blocked.` };
    if (status?.state === "failed") {
      return { state: "blocked", origin: id, reason: `${waits}. That needs ${name}, which failed.` };
    }
  }
  return { state: "stale", why: "check-pending", reason: `${waits}, which is pending.` };
}
