import { checksOf } from "../../../model/checks/list.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { filesOf, isTableNode } from "../../../model/kinds.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { getNode, type NodeId } from "../../../model/workspace.ts";
import { KIND_LOOKS } from "../../base/parts/kinds.ts";
import { boxFor, type Box } from "./box.ts";

/** A workspace node's id, or a file's from `fileId`. */
export type ShapeId = string;

export interface ShapeNode {
  id: ShapeId;
  /** Counted from the left. */
  layer: number;
  width: number;
  height: number;
}

export interface ShapeEdge {
  id: string;
  from: ShapeId;
  to: ShapeId;
}

/** All that a layout depends on, in the notebook's order. No state is in it, so that a run only recolours. */
export interface GraphShape {
  nodes: ShapeNode[];
  edges: ShapeEdge[];
  /** Leaves room between the layers for lines from column to column. */
  isRoomy?: boolean;
}

/** The same for every sheet of one workbook. No node's id holds a colon. */
export function fileId({ sha256, name }: SourceFile): ShapeId {
  return `file:${sha256}:${name}`;
}

export function graphShapeOf(
  { workspace, graph }: Pick<Analysis, "workspace" | "graph">,
  only?: ReadonlySet<NodeId>,
): GraphShape {
  const isDrawn = (id: NodeId): boolean => only?.has(id) ?? true;
  const inputsOf = (id: NodeId): NodeId[] => (graph.inputs.get(id) ?? []).filter(isDrawn);
  const nodes = new Map<ShapeId, ShapeNode>();
  const edges = new Map<string, ShapeEdge>();
  const addNode = (id: ShapeId, layer: number, { width, height }: Box): unknown =>
    nodes.set(id, { id, layer, width, height });
  const addEdge = (from: ShapeId, to: ShapeId): unknown =>
    edges.set(`${from}>${to}`, { id: `${from}>${to}`, from, to });

  const layers = new Map<NodeId, number>();

  for (const id of graph.order.filter(isDrawn)) {
    const { layer } = KIND_LOOKS[getNode(workspace, id).kind];
    // In a cycle, an input may have no layer yet. Its edge is then the one that runs backwards.
    const after = inputsOf(id).map((input) => (layers.get(input) ?? 0) + 1);
    if (layer !== "last") layers.set(id, Math.max(layer, ...after));
  }
  const last = Math.max(1, ...layers.values()) + 1;

  for (const node of workspace.nodes.filter(({ id }) => isDrawn(id))) {
    for (const file of filesOf(node)) {
      addNode(fileId(file), 0, boxFor("file", file.name));
      addEdge(fileId(file), node.id);
    }
    addNode(
      node.id,
      layers.get(node.id) ?? last,
      boxFor(node.kind, node.name, isTableNode(node) && checksOf(node).length > 0),
    );
    for (const input of inputsOf(node.id)) addEdge(input, node.id);
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
