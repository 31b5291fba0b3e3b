import type { Point } from "./layout.ts";

const CORNER_RADIUS = 6;
const ARROW = { length: 5.5, halfWidth: 3 };

function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

function towards(from: Point, to: Point, length: number): Point {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function spell({ x, y }: Point): string {
  return `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
}

/** SVG path data for a route, with rounded corners. It stops inside the arrowhead, so that the tip stays sharp. */
export function linePath(points: readonly Point[]): string {
  return points
    .map((point, i) => {
      const [before, after] = [points[i - 1], points[i + 1]];
      if (!before) return `M${spell(point)}`;
      if (!after) return `L${spell(towards(point, before, ARROW.length / 2))}`;
      const radius = Math.min(CORNER_RADIUS, distance(before, point) / 2, distance(point, after) / 2);
      return `L${spell(towards(point, before, radius))}Q${spell(point)} ${spell(towards(point, after, radius))}`;
    })
    .join("");
}

/** SVG path data for the arrowhead at a route's end. */
export function arrowPath(points: readonly Point[]): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return "";
  const base = towards(tip, before, ARROW.length);
  const ratio = ARROW.halfWidth / ARROW.length;
  const [dx, dy] = [(tip.y - base.y) * ratio, (base.x - tip.x) * ratio];
  return `M${spell(tip)}L${spell({ x: base.x + dx, y: base.y + dy })}L${spell({ x: base.x - dx, y: base.y - dy })}Z`;
}
