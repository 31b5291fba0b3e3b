import { checksOf } from "../../../model/checks/list.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { isTableNode, nodesOfKind, type NodeId } from "../../../model/workspace.ts";
import { boxFor, type Box, type CardKind } from "./box.ts";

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

const LAYERS: Record<Exclude<CardKind, "report">, number> = { file: 0, source: 1, parameter: 1, cell: 2 };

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
  const cells = new Set(nodesOfKind(workspace, "cell").map((cell) => cell.id));
  for (const id of graph.order.filter(isDrawn)) {
    // In a cycle, an input may have no layer yet. Its edge is then the one that runs backwards.
    const after = inputsOf(id).map((input) => (layers.get(input) ?? 0) + 1);
    if (cells.has(id)) layers.set(id, Math.max(LAYERS.cell, ...after));
  }
  // Reports end the chain, side by side, however few steps lead to each.
  const last = Math.max(LAYERS.source, ...layers.values()) + 1;

  for (const node of workspace.nodes.filter(({ id }) => isDrawn(id))) {
    for (const file of node.kind === "source" ? node.files : []) {
      addNode(fileId(file), LAYERS.file, boxFor("file", file.name));
      addEdge(fileId(file), node.id);
    }
    addNode(
      node.id,
      node.kind === "report" ? last : (layers.get(node.id) ?? LAYERS[node.kind]),
      boxFor(node.kind, node.name, isTableNode(node) && checksOf(node).length > 0),
    );
    for (const input of inputsOf(node.id)) addEdge(input, node.id);
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
