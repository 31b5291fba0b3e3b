import type { GraphLayout, Point } from "./layout.ts";
import type { GraphShape, ShapeId } from "./shape.ts";

/** Below this, the notebook's order keeps a graph steady enough, and a fresh layout has fewer crossings. */
export const FEWEST_STEADY_NODES = 25;
/** With more of the graph new or gone than this, it is another picture. */
const MOST_CHANGE = 0.15;

/** The heights at which things stood in the last layout, for ELK to keep. */
export interface Hints {
  tops: ReadonlyMap<ShapeId, number>;
  /** For each edge that was there, its height in each layer from its start to its end. */
  routes: ReadonlyMap<string, { layer: number; y: number }[]>;
}

function isSmallEdit({ nodes, edges }: GraphShape, previous: GraphLayout): boolean {
  const [before, after] = [
    [...previous.nodes, ...previous.edges],
    [...nodes, ...edges],
  ];
  const known = new Set(before.map(({ id }) => id));
  const kept = after.filter(({ id }) => known.has(id)).length;
  return nodes.length >= FEWEST_STEADY_NODES && kept >= (1 - MOST_CHANGE) * Math.max(before.length, after.length);
}

/** A new node goes level with its neighbours, or else at the foot. */
function topsOf({ nodes, edges }: GraphShape, previous: GraphLayout): Map<ShapeId, number> {
  const tops = new Map(previous.nodes.map(({ id, y }) => [id, y]));
  for (const { id } of nodes.filter((node) => !tops.has(node.id))) {
    const near = edges.flatMap(({ from, to }) =>
      from === id || to === id ? (tops.get(to === id ? from : to) ?? []) : [],
    );
    // One more, so that it stands below a node that is already there.
    tops.set(id, near.length > 0 ? near.reduce((a, b) => a + b) / near.length + 1 : previous.height);
  }
  return tops;
}

export function hintsFor(shape: GraphShape, previous: GraphLayout | undefined): Hints | undefined {
  if (!previous || !isSmallEdit(shape, previous)) return undefined;
  const layers = new Map(shape.nodes.map(({ id, layer }) => [id, layer]));
  const lefts = new Map(previous.nodes.map(({ id, x }) => [layers.get(id), x]));
  const heightIn = (layer: number, points: Point[]): number | undefined =>
    points.findLast(({ x }) => x <= (lefts.get(layer) ?? -Infinity) + 1)?.y;

  const routes = previous.edges.map(({ id, from, to, points }) => {
    const [first = 0, last = 0] = [layers.get(from), layers.get(to)];
    const route = Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => {
      const y = first + i === last ? points.at(-1)?.y : i > 0 ? heightIn(first + i, points) : undefined;
      return { layer: first + i, y: y ?? points[0]?.y ?? 0 };
    });
    return [id, route] as const;
  });
  return { tops: topsOf(shape, previous), routes: new Map(routes) };
}
