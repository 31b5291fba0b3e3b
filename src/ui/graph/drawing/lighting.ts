import type { Analysis } from "../../../model/freshness/freshness.ts";
import { downstream, upstream } from "../../../model/graph/graph.ts";
import { filesOf } from "../../../model/kinds.ts";
import { findNode, type NodeId } from "../../../model/workspace.ts";
import { countedKinds } from "../../base/parts/kinds.ts";
import { fileId, type ShapeEdge, type ShapeId } from "./shape.ts";

export type LineageSide = "upstream" | "downstream";
export type Light = LineageSide | "selected" | "match" | "path" | "dim";

/** Both sides hold the node itself. */
export interface Lineage extends Record<LineageSide, ReadonlySet<ShapeId>> {
  id: NodeId;
}

/** What stands out. A search outshines a column's path, and that the selection. */
export interface Lighting {
  lineage?: Lineage;
  matches?: ReadonlySet<ShapeId>;
  path?: ReadonlySet<ShapeId>;
}

const MOST_NAMED = 3;

export function withFiles({ workspace }: Analysis, ids: Iterable<NodeId>): Set<ShapeId> {
  return new Set([...ids].flatMap((id) => [id, ...filesOf(findNode(workspace, id)).map(fileId)]));
}

export function lineageAround(analysis: Analysis, id: NodeId): Lineage {
  return {
    id,
    upstream: withFiles(analysis, upstream(analysis.graph, id)),
    downstream: downstream(analysis.graph, id),
  };
}

export function lightOf({ lineage, matches, path }: Lighting, id: ShapeId): Light | undefined {
  if (matches) return matches.has(id) ? "match" : "dim";
  if (path) return path.has(id) ? "path" : "dim";
  if (!lineage) return undefined;
  if (lineage.id === id) return "selected";
  if (lineage.downstream.has(id)) return "downstream";
  return lineage.upstream.has(id) ? "upstream" : "dim";
}

/** An edge that passes the selected node by, from its upstream straight to its downstream, is not lit. */
export function edgeLightOf(
  { lineage, matches, path }: Lighting,
  { from, to }: ShapeEdge,
): LineageSide | "match" | undefined {
  if (matches) return matches.has(from) && matches.has(to) ? "match" : undefined;
  if (path) return undefined;
  if (lineage?.downstream.has(from)) return "downstream";
  return lineage?.upstream.has(to) ? "upstream" : undefined;
}

/** "A fault in orders would reach 2 cells: paid, total." The nearest are named first. */
export function impactOf({ workspace, graph }: Analysis, id: NodeId): string {
  const { name, kind } = findNode(workspace, id) ?? {};
  const others = [...downstream(graph, id)].slice(1).flatMap((each) => findNode(workspace, each) ?? []);
  if (kind === "report") return `${name} is a report. A fault in anything upstream would reach its readers.`;
  if (others.length === 0) return `Nothing else reads ${name}, so a fault in it would go no further.`;
  const more = others.length > MOST_NAMED ? ` and ${others.length - MOST_NAMED} more` : "";
  const named = others
    .slice(0, MOST_NAMED)
    .map((other) => other.name)
    .join(", ");
  return `A fault in ${name} would reach ${countedKinds(others).join(" and ")}: ${named}${more}.`;
}
