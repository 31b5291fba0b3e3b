<script lang="ts">
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import Maximize from "@lucide/svelte/icons/scan";
  import { Background, SvelteFlow, ViewportPortal } from "@xyflow/svelte";
  import { onDestroy, untrack } from "svelte";
  import type { NodeId } from "../../model/workspace.ts";
  import { inSteps } from "../base/in-steps.svelte.ts";
  import IconButton from "../base/parts/IconButton.svelte";
  import FarStates from "./FarStates.svelte";
  import GraphEdges from "./GraphEdges.svelte";
  import GraphIcons from "./GraphIcons.svelte";
  import GraphMinimap from "./GraphMinimap.svelte";
  import GraphNode from "./GraphNode.svelte";
  import ColumnLines from "./columns/ColumnLines.svelte";
  import type { ColumnView } from "./columns/column-view.svelte.ts";
  import { setScene } from "./columns/scene.ts";
  import { anchor, centreOn, fit, frame, MAX_ZOOM, reveal, zoomTo, type Camera } from "./drawing/camera.ts";
  import type { GraphCards } from "./drawing/cards.ts";
  import type { GraphLayout } from "./drawing/layout.ts";
  import { lightOf, type Lighting } from "./drawing/lighting.ts";
  import { Looks, type Look } from "./drawing/looks.ts";
  import type { ShapeId } from "./drawing/shape.ts";
  import type { OpenBooks } from "./sheets/open-books.svelte.ts";
  import "@xyflow/svelte/dist/base.css";

  interface Props {
    layout: GraphLayout;
    cards: GraphCards;
    lighting: Lighting;
    columns: ColumnView;
    books: OpenBooks;
    compact: boolean;
    onselect(id: NodeId): void;
    onclear(): void;
    onleave(): void;
  }

  const ZOOM_STEP = 1.35;
  /** Below this, words cannot be read, and nodes show their state by a large icon. */
  const FAR_ZOOM = 0.35;
  /** Below this, a workbook that opens is brought close, since its sheets are small print. */
  const SHEETS_ZOOM = 0.7;
  /** They are mounted in one task with Svelte Flow and all the edges. */
  const FIRST_NODES = 20;
  /** No keyboard sends this. Given null instead, Svelte Flow warns at every keystroke on the page. */
  const NO_KEY = "NoKey";
  const { layout, cards, lighting, columns, books, compact, onselect, onclear, onleave }: Props = $props();
  const sceneId = $props.id();

  const pane = $state({ width: 0, height: 0 });
  /** Set once the person has panned or zoomed. Until then the camera follows the layout. */
  let chosen: Camera | undefined = $state.raw();
  const fitted = $derived(fit(layout, pane));
  const onPath = $derived(lighting.path ? layout.nodes.filter(({ id }) => lighting.path?.has(id)) : []);
  const framed = $derived(onPath.length > 0 ? frame(onPath, pane) : fitted);
  /** A path that is too long to read whole is shown from the chosen column. */
  const resting = $derived.by(() => {
    const start = onPath.find(({ id }) => id === columns.chosen?.node);
    return start && framed.zoom < FAR_ZOOM ? frame([start], pane) : framed;
  });
  const camera = $derived(chosen ?? resting);
  const isFar = $derived(camera.zoom < FAR_ZOOM);
  const minZoom = $derived(Math.min(fitted.zoom, FAR_ZOOM));
  const selected = $derived(lighting.lineage?.id);
  let menuOwner = $derived(selected);
  let menuToOpen: NodeId | undefined = $state();

  const mounted = inSteps(() => (pane.width > 0 ? layout.nodes : []), FIRST_NODES);
  const looks = new Looks();
  $effect.pre(() => {
    if (pane.width === 0) return;
    const wanted = mounted.items.flatMap(({ id }): [ShapeId, Look][] => {
      const card = cards.get(id);
      const light = lightOf(lighting, id);
      return card ? [[id, { card, light, isSelected: id === selected, hasMenu: id === menuOwner, isFar }]] : [];
    });
    untrack(() => looks.follow(new Map(wanted)));
  });
  onDestroy(() => looks.stop());

  /** Brings these nodes into view, or with none, the whole graph. */
  export function showAll(ids?: ReadonlySet<ShapeId>): void {
    const nodes = layout.nodes.filter(({ id }) => ids?.has(id));
    chosen = nodes.length > 0 ? frame(nodes, pane) : lighting.path && fitted;
  }

  function show(id: ShapeId | undefined): void {
    const node = layout.nodes.find((placed) => placed.id === id);
    if (!node || pane.width === 0 || (!chosen && !lighting.path)) return;
    move(reveal(camera, node, pane));
  }

  function zoomBy(factor: number): void {
    chosen = zoomTo(camera, Math.min(Math.max(camera.zoom * factor, minZoom), MAX_ZOOM), pane);
  }

  function move(next: Camera | undefined): void {
    // Svelte Flow also reports the camera that it has just been given.
    if (next && (next.x !== camera.x || next.y !== camera.y || next.zoom !== camera.zoom)) chosen = next;
  }

  setScene({
    id: sceneId,
    get zoom() {
      return camera.zoom;
    },
    get menuToOpen() {
      return menuToOpen;
    },
    set menuToOpen(id) {
      menuToOpen = id;
    },
    get columns() {
      return columns;
    },
    lookOf: (id) => looks.get(id),
    select: (id) => onselect(id),
    openMenu(id) {
      // On a details page, selecting a node leaves for that node's page.
      if (!compact) onselect(id);
      menuOwner = menuToOpen = id;
    },
    reveal: show,
    leave: () => onleave(),
  });

  let last = untrack(() => layout);
  $effect.pre(() => {
    const [before, after] = [last, (last = layout)];
    untrack(() => {
      chosen &&= anchor(chosen, before, after, pane, selected);
      if (!before.nodes.some(({ id }) => id === selected)) show(selected);
      const opened = after.nodes.find(
        ({ id, height }) => books.drawers.has(id) && before.nodes.some((old) => old.id === id && old.height < height),
      );
      if (opened && camera.zoom < SHEETS_ZOOM) chosen = frame([opened], pane);
      else if (opened) show(opened.id);
    });
  });
  $effect(() => {
    if (columns.chosen) chosen = undefined;
  });
  $effect(() => {
    const id = selected;
    untrack(() => show(id));
  });
</script>

<div class="canvas" data-far={isFar || undefined} bind:clientWidth={pane.width} bind:clientHeight={pane.height}>
  <GraphIcons prefix={sceneId} />
  <div class="controls" role="group" aria-label="Zoom">
    <IconButton icon={Minus} label="Zoom out" onclick={() => zoomBy(1 / ZOOM_STEP)} />
    <IconButton icon={Plus} label="Zoom in" onclick={() => zoomBy(ZOOM_STEP)} />
    <IconButton icon={Maximize} label="Fit the graph" onclick={() => showAll()} />
  </div>
  {#if pane.width > 0 && pane.height > 0}
    <!-- Svelte Flow only pans and zooms. Its own nodes would all be mounted and measured in one long task. -->
    <SvelteFlow
      id={sceneId}
      bind:viewport={() => camera, move}
      {minZoom}
      maxZoom={MAX_ZOOM}
      role="group"
      paneDragThreshold={4}
      elementsSelectable={false}
      zoomOnDoubleClick={false}
      disableKeyboardA11y
      deleteKey={NO_KEY}
      selectionKey={NO_KEY}
      multiSelectionKey={NO_KEY}
      panActivationKey={NO_KEY}
      proOptions={{ hideAttribution: true }}
      onpaneclick={onclear}
    >
      {#if !isFar}<Background gap={18} patternColor="var(--border-strong)" />{/if}
      <ViewportPortal target="front">
        <GraphEdges edges={layout.edges} {cards} {lighting} />
        {#if columns.path.value}<ColumnLines path={columns.path.value} {layout} drawers={columns.drawers} />{/if}
        {#each mounted.items as place (place.id)}<GraphNode {place} {books} />{/each}
        {#if isFar}<FarStates nodes={layout.nodes} {cards} />{/if}
      </ViewportPortal>
    </SvelteFlow>
    {#if chosen && !compact}
      <GraphMinimap {layout} {lighting} {camera} {pane} onmove={(point) => (chosen = centreOn(camera, point, pane))} />
    {/if}
  {/if}
</div>

<style>
  .canvas {
    --xy-background-color: transparent;
    position: absolute;
    inset: 0;
  }

  /* Svelte Flow would follow the system's theme where the person has chosen the other. */
  .canvas :global(.svelte-flow) {
    color-scheme: inherit;
  }

  .controls {
    position: absolute;
    z-index: 5;
    right: var(--space-3);
    bottom: var(--space-3);
    display: flex;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface-raised);
    box-shadow: var(--shadow-small);
  }
</style>
