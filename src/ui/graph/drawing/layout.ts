import type { ElkEdgeSection, ElkNode } from "elkjs/lib/elk-api.js";
import type { GraphShape, ShapeEdge, ShapeId } from "./shape.ts";
import { hintsFor, type Hints } from "./steady.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface PlacedNode extends Point, Size {
  id: ShapeId;
}

export interface RoutedEdge extends ShapeEdge {
  points: Point[];
}

export interface GraphLayout extends Size {
  nodes: PlacedNode[];
  edges: RoutedEdge[];
}

const OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "RIGHT",
  "elk.padding": "[top=0,left=0,bottom=0,right=0]",
  // Edges are never merged: two that shared a line would suggest a lineage that is not there.
  "elk.edgeRouting": "ORTHOGONAL",
  // Both take the layers from the x that each node is given, so that an edit moves only what stands below it.
  "elk.layered.cycleBreaking.strategy": "INTERACTIVE",
  "elk.layered.layering.strategy": "INTERACTIVE",
  "elk.separateConnectedComponents": "false",
  "elk.layered.considerModelOrder.strategy": "NODES_AND_EDGES",
  "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  "elk.spacing.nodeNode": "22",
  "elk.spacing.edgeNode": "12",
  "elk.spacing.edgeEdge": "7",
  "elk.spacing.nodeSelfLoop": "14",
  "elk.layered.spacing.nodeNodeBetweenLayers": "20",
  "elk.layered.spacing.edgeNodeBetweenLayers": "12",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "5",
};
/** Wider than any node, since ELK puts nodes that overlap in x into one layer. */
const LAYER_PITCH = 1000;
const MANY_EDGES = 200;
/** In a large graph, weighing the notebook's order takes most of ELK's time, and balanced placement spreads it thin. */
const OPTIONS_FOR_MANY = {
  ...OPTIONS,
  "elk.layered.thoroughness": "1",
  "elk.layered.considerModelOrder.strategy": "NONE",
  "elk.layered.nodePlacement.strategy": "LINEAR_SEGMENTS",
};

/** These keep the order and the heights that nodes and edges are given. */
const STEADY_OPTIONS = {
  ...OPTIONS_FOR_MANY,
  "elk.layered.crossingMinimization.strategy": "INTERACTIVE",
  "elk.layered.nodePlacement.strategy": "INTERACTIVE",
};

const ROOMY = { "elk.layered.spacing.nodeNodeBetweenLayers": "40", "elk.spacing.edgeNode": "18" };

/** An edge's old route, stretched to the x that nodes are given. */
function sectionsOf(id: string, hints: Hints | undefined): ElkEdgeSection[] | undefined {
  const points = (hints?.routes.get(id) ?? []).flatMap(({ layer, y }) =>
    [-0.25, 0.5].map((offset) => ({ x: (layer + offset) * LAYER_PITCH, y })),
  );
  const [startPoint, endPoint] = [points[1], points.at(-2)];
  if (!startPoint || !endPoint || points.length <= 4) return undefined;
  return [{ id: `${id}:route`, startPoint, bendPoints: points.slice(2, -2), endPoint }];
}

/** After a small edit to a large graph, nodes stay near their places in `previous`. */
export function toElk(shape: GraphShape, previous?: GraphLayout): ElkNode {
  const { nodes, edges } = shape;
  const hints = hintsFor(shape, previous);
  const options = hints ? STEADY_OPTIONS : edges.length > MANY_EDGES ? OPTIONS_FOR_MANY : OPTIONS;
  return {
    id: ":root",
    layoutOptions: shape.isRoomy ? { ...options, ...ROOMY } : options,
    children: nodes.map(({ id, layer, width, height }) => ({
      id,
      width,
      height,
      x: layer * LAYER_PITCH,
      y: hints?.tops.get(id) ?? 0,
      layoutOptions: { "elk.alignment": "LEFT" },
    })),
    edges: edges.map(({ id, from, to }) => ({ id, sources: [from], targets: [to], sections: sectionsOf(id, hints) })),
  };
}

/** What has not moved is the same object as in `previous`, so that it is not drawn again. */
export function keepUnmoved(layout: GraphLayout, previous: GraphLayout | undefined): GraphLayout {
  const nodes = new Map(previous?.nodes.map((node) => [node.id, node]));
  const edges = new Map(previous?.edges.map((edge) => [edge.id, edge]));
  const isAt = (a: Point, b: Point | undefined): boolean => a.x === b?.x && a.y === b.y;
  return {
    ...layout,
    nodes: layout.nodes.map((node) => {
      const old = nodes.get(node.id);
      return isAt(node, old) && old?.width === node.width && old.height === node.height ? old : node;
    }),
    edges: layout.edges.map((edge) => {
      const old = edges.get(edge.id);
      return old?.points.length === edge.points.length && edge.points.every((at, i) => isAt(at, old.points[i]))
        ? old
        : edge;
    }),
  };
}

export function fromElk({ children = [], edges = [], width = 0, height = 0 }: ElkNode): GraphLayout {
  return {
    width,
    height,
    nodes: children.map(({ id, x = 0, y = 0, width = 0, height = 0 }) => ({ id, x, y, width, height })),
    edges: edges.map(({ id, sources, targets, sections = [] }) => ({
      id,
      from: sources.join(),
      to: targets.join(),
      points: sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [startPoint, ...bendPoints, endPoint]),
    })),
  };
}
