import type { Analysis } from "../../model/freshness/freshness.ts";
import { downstream } from "../../model/graph/graph.ts";
import { isTableNode, type TableNode } from "../../model/kinds.ts";
import { findNode, type NodeId } from "../../model/workspace.ts";

export interface Limitation {
  text: string;
  /** The source or cell that it is attached to. */
  origin: TableNode;
}

const NONE: readonly Limitation[] = [];

// Every card asks, so the graph is walked once for each node that has limitations, and not once for each card.
const spreads = new WeakMap<Analysis, ReadonlyMap<NodeId, Limitation[]>>();

function spread({ workspace, graph }: Analysis): Map<NodeId, Limitation[]> {
  const reaching = new Map<NodeId, Limitation[]>();
  for (const origin of graph.order.map((id) => findNode(workspace, id)).filter(isTableNode)) {
    const own = (origin.limitations ?? []).filter((text) => text.trim() !== "").map((text) => ({ text, origin }));
    if (own.length === 0) continue;
    for (const id of downstream(graph, origin.id)) reaching.set(id, [...(reaching.get(id) ?? []), ...own]);
  }
  return reaching;
}

/** A node's own limitations and those of all that it is made from, each once, in the order of running. */
export function limitationsOf(analysis: Analysis, id: NodeId): readonly Limitation[] {
  let reaching = spreads.get(analysis);
  if (!reaching) spreads.set(analysis, (reaching = spread(analysis)));
  return reaching.get(id) ?? NONE;
}
