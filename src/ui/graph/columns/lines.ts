import type { ColumnPath, ColumnRef } from "../../../features/lineage/column-path.ts";
import type { Reach } from "../../../features/lineage/impact.ts";
import { foldName } from "../../../sql/names.ts";
import type { GraphLayout, PlacedNode, Point } from "../drawing/layout.ts";
import { fileId, type ShapeId } from "../drawing/shape.ts";
import { DRAWER_ROW_HEIGHT, type Drawer, type Drawers } from "./drawers.ts";

export interface ColumnLine {
  reach: Reach;
  /** It runs level from each even point to the next, and curves in between. */
  points: Point[];
}

/** Between lines that pass a layer side by side, and how many fit in the room that an edge has. */
const LANE = { pitch: 4, count: 5 };

/** A column on another page is met at the pager, and a node without that column at its heading. */
function heightOf(place: PlacedNode, drawer: Drawer | undefined, { node, column }: ColumnRef): number {
  const top = place.y + place.height - (drawer?.height ?? 0);
  if (!drawer) return (place.y + top) / 2;
  const index = drawer.rows.findIndex(({ ref }) => ref.node === node && foldName(ref.column) === foldName(column));
  if (index >= 0) return top + (index + (drawer.isLong ? 1.5 : 0.5)) * DRAWER_ROW_HEIGHT;
  return drawer.isLong && column !== "" ? place.y + place.height - DRAWER_ROW_HEIGHT : (place.y + top) / 2;
}

/** The lines of a path. One that skips a layer follows the edge between its nodes, and so crosses no other node. */
export function columnLinesOf(path: ColumnPath, layout: GraphLayout, drawers: Drawers): ColumnLine[] {
  const places = new Map(layout.nodes.map((node) => [node.id, node]));
  const routes = new Map(layout.edges.map(({ from, to, points }) => [`${from}>${to}`, points]));
  const layers: { left: number; right: number }[] = [];
  for (const { x, width } of layout.nodes.toSorted((a, b) => a.x - b.x)) {
    const last = layers.at(-1);
    if (last && x < last.right) last.right = Math.max(last.right, x + width);
    else layers.push({ left: x, right: x + width });
  }
  const lines = new Map<string, ColumnLine>();
  const lanes = new Map<string, number>();

  function add(fromId: ShapeId, from: ColumnRef, to: ColumnRef, reach: Reach): void {
    const [start, end, edge] = [places.get(fromId), places.get(to.node), `${fromId}>${to.node}`];
    if (!start || !end) return;
    const [y1, y2] = [heightOf(start, drawers.get(fromId), from), heightOf(end, drawers.get(to.node), to)];
    const key = `${edge} ${y1} ${y2} ${reach}`;
    if (lines.has(key)) return;
    const lane = lanes.get(edge) ?? 0;
    lanes.set(edge, (lane + 1) % LANE.count);
    const offset = Math.ceil(lane / 2) * (lane % 2 ? LANE.pitch : -LANE.pitch);
    const [own, ...between] = layers.filter(({ right }) => right > start.x && right < end.x);
    const passes = between.flatMap(({ left, right }) => {
      const y = (routes.get(edge)?.findLast(({ x }) => x <= left + 1)?.y ?? y1) + offset;
      return [left, right].map((x) => ({ x, y }));
    });
    const exit = start.x + start.width;
    const points = [{ x: exit, y: y1 }, { x: own?.right ?? exit, y: y1 }, ...passes];
    lines.set(key, { reach, points: [...points, { x: end.x - 6, y: y2 }, { x: end.x, y: y2 }] });
  }

  for (const step of path.steps) {
    for (const { file, place } of step.files) if (place !== "absent") add(fileId(file), step, step, step.reach);
  }
  for (const { from, to, reach } of path.links) add(from.node, from, to, reach);
  return [...lines.values()];
}

/** SVG path data, up to the arrowhead. */
export function curvePath(points: readonly Point[]): string {
  const parts = points.slice(0, -1).map(({ x, y }, i) => {
    const before = points[i - 1];
    if (!before) return `M${x} ${y}`;
    const middle = (before.x + x) / 2;
    return i % 2 ? `H${x}` : `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
  });
  return parts.join("");
}
