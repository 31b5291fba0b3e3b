<script lang="ts">
  import type { Camera } from "./drawing/camera.ts";
  import type { GraphLayout, PlacedNode, Point, Size } from "./drawing/layout.ts";
  import { lightOf, type Lighting } from "./drawing/lighting.ts";

  interface Props {
    layout: GraphLayout;
    lighting: Lighting;
    camera: Camera;
    pane: Size;
    onmove(centre: Point): void;
  }

  const { layout, lighting, camera, pane, onmove }: Props = $props();
  const outline = (nodes: PlacedNode[]): string =>
    nodes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join("");
  const all = $derived(outline(layout.nodes));
  const lit = $derived(outline(layout.nodes.filter(({ id }) => (lightOf(lighting, id) ?? "dim") !== "dim")));

  function follow(event: PointerEvent & { currentTarget: SVGSVGElement }): void {
    if (event.buttons !== 1) return;
    const map = event.currentTarget;
    if (event.type === "pointerdown") map.setPointerCapture(event.pointerId);
    if (!map.hasPointerCapture(event.pointerId)) return;
    onmove(new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse()));
  }
</script>

<svg
  role="img"
  aria-label="Minimap"
  viewBox="0 0 {layout.width} {layout.height}"
  onpointerdown={follow}
  onpointermove={follow}
>
  <path d={all} fill="var(--border-strong)" />
  <path d={lit} fill="var(--accent)" />
  <rect
    x={-camera.x / camera.zoom}
    y={-camera.y / camera.zoom}
    width={pane.width / camera.zoom}
    height={pane.height / camera.zoom}
  />
</svg>

<style>
  svg {
    position: absolute;
    bottom: var(--space-3);
    left: var(--space-3);
    z-index: 5;
    width: 148px;
    height: 96px;
    padding: 6px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface-raised);
    box-shadow: var(--shadow-small);
    cursor: pointer;
    touch-action: none;
  }

  rect {
    fill: var(--accent);
    fill-opacity: 0.1;
    stroke: var(--accent);
    vector-effect: non-scaling-stroke;
  }
</style>
