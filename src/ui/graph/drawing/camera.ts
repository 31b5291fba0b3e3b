import type { GraphLayout, PlacedNode, Point, Size } from "./layout.ts";

/** A point of the layout shows at `point * zoom + (x, y)`. */
export interface Camera extends Point {
  zoom: number;
}

export const MAX_ZOOM = 2;
const MARGIN = 14;
/** The zoom buttons lie over the foot of the pane. */
const FOOT = 40;

/** Shows the whole layout, never enlarged. */
export function fit(layout: Size, pane: Size): Camera {
  const room = (length: number): number => Math.max(length - 2 * MARGIN, 1);
  const zoom = Math.min(1, room(pane.width) / layout.width, room(pane.height - FOOT) / layout.height);
  return {
    zoom,
    x: Math.round((pane.width - layout.width * zoom) / 2),
    y: Math.round((pane.height - FOOT - layout.height * zoom) / 2),
  };
}

/** Shows these nodes, of which there is at least one. */
export function frame(nodes: readonly PlacedNode[], pane: Size): Camera {
  const [left, top] = [Math.min(...nodes.map(({ x }) => x)), Math.min(...nodes.map(({ y }) => y))];
  const width = Math.max(...nodes.map((node) => node.x + node.width)) - left;
  const height = Math.max(...nodes.map((node) => node.y + node.height)) - top;
  const { x, y, zoom } = fit({ width, height }, pane);
  return { zoom, x: x - left * zoom, y: y - top * zoom };
}

export function centreOn({ zoom }: Camera, { x, y }: Point, pane: Size): Camera {
  return { zoom, x: pane.width / 2 - x * zoom, y: pane.height / 2 - y * zoom };
}

/** Holds one node still while the layout changes: the selected one if it is in view, or else the most central. */
export function anchor(camera: Camera, before: GraphLayout, after: GraphLayout, pane: Size, selected?: string): Camera {
  const { zoom } = camera;
  const places = new Map(after.nodes.map((node) => [node.id, node]));
  const remoteness = ({ id, x, y, width, height }: PlacedNode): number => {
    const across = Math.abs(((x + width / 2) * zoom + camera.x) / pane.width - 0.5);
    const away = Math.max(across, Math.abs(((y + height / 2) * zoom + camera.y) / pane.height - 0.5));
    return id === selected && away <= 0.5 ? -1 : away;
  };
  const [held] = before.nodes.filter(({ id }) => places.has(id)).sort((a, b) => remoteness(a) - remoteness(b));
  const now = held && places.get(held.id);
  return now ? { zoom, x: camera.x + (held.x - now.x) * zoom, y: camera.y + (held.y - now.y) * zoom } : camera;
}

/** Pans as little as brings the node into the pane. */
export function reveal(camera: Camera, node: PlacedNode, pane: Size): Camera {
  const { zoom } = camera;
  const pan = (offset: number, start: number, length: number, room: number): number => {
    const [near, far] = [start * zoom, (start + length) * zoom];
    if (offset + near < 0) return MARGIN - near;
    return offset + far > room ? room - MARGIN - far : offset;
  };
  return { zoom, x: pan(camera.x, node.x, node.width, pane.width), y: pan(camera.y, node.y, node.height, pane.height) };
}

/** Zooms about the middle of the pane. */
export function zoomTo(camera: Camera, zoom: number, pane: Size): Camera {
  const about = (offset: number, middle: number): number => middle - ((middle - offset) * zoom) / camera.zoom;
  return { zoom, x: about(camera.x, pane.width / 2), y: about(camera.y, pane.height / 2) };
}
