<script lang="ts">
  import Workflow from "@lucide/svelte/icons/workflow";
  import { flushSync, onDestroy, untrack } from "svelte";
  import type { Task } from "../../core/jobs.ts";
  import { isOpen } from "../../features/cautions/caution.ts";
  import type { Analysis } from "../../model/freshness/freshness.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { faultyReports } from "../base/report-errors.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { knownIn } from "../cautions/known.ts";
  import { openingOf } from "../cautions/opening.ts";
  import GraphCanvas from "./GraphCanvas.svelte";
  import GraphSearch from "./GraphSearch.svelte";
  import GraphTools from "./GraphTools.svelte";
  import PathPanel from "./columns/PathPanel.svelte";
  import { ColumnView } from "./columns/column-view.svelte.ts";
  import { withDrawers } from "./columns/drawers.ts";
  import { graphCardsOf, type GraphCards } from "./drawing/cards.ts";
  import { layOut } from "./drawing/elk-worker.ts";
  import { LayoutQueue } from "./drawing/layout-queue.ts";
  import type { GraphLayout } from "./drawing/layout.ts";
  import { impactOf, lineageAround, withFiles } from "./drawing/lighting.ts";
  import { selectNodes } from "./drawing/selectors.ts";
  import { graphShapeOf } from "./drawing/shape.ts";
  import { liftOut } from "./full-screen.ts";
  import { OpenBooks } from "./sheets/open-books.svelte.ts";
  import "./columns/columns.css";
  import "./lineage.css";

  interface Props {
    analysis: Analysis;
    task: Task | null;
    selected: NodeId | undefined;
    onselect(id: NodeId): void;
    /** Draws just these nodes, and their files. */
    only?: ReadonlySet<NodeId>;
    /** For a page about the selected node: no search or minimap, and the selection cannot be cleared. */
    compact?: boolean;
  }

  const { analysis: present, task: presentTask, selected, onselect, only, compact = false }: Props = $props();
  const selection = getSelection();
  const live = getLiveSession();
  const columns = new ColumnView(live);
  const books = new OpenBooks(live);

  let layout: GraphLayout | undefined = $state.raw();
  let failure: string | undefined = $state();
  let canvas: ReturnType<typeof GraphCanvas> | undefined = $state();
  let root: HTMLElement | undefined = $state();
  let isFull = $state(false);
  let search = $state("");
  let isNarrowed = $state(false);
  /** The colours follow an edit in a task of their own, so that a keystroke pays only for asking for a layout. */
  let coloured = $state.raw(untrack(() => ({ analysis: present, task: presentTask })));
  const { analysis, task } = $derived(coloured);
  $effect(() => {
    const next = { analysis: present, task: presentTask };
    const timer = setTimeout(() => (coloured = next));
    return () => clearTimeout(timer);
  });
  const cautions = $derived(
    knownIn(live)
      .cautions(analysis)
      .filter((each) => isOpen(analysis.workspace, each)),
  );
  const warningsOf = (report: NodeId): number => openingOf(live, report, analysis).lines.length;
  let previous: GraphCards | undefined;
  const cards = $derived.by(
    () => (previous = graphCardsOf(analysis, task, previous, faultyReports(live), cautions, warningsOf)),
  );

  const found = $derived(
    search.trim() ? selectNodes(analysis.workspace, analysis.graph, search).filter((id) => only?.has(id) ?? true) : [],
  );
  const matches = $derived(found.length > 0 ? withFiles(analysis, found) : undefined);
  const lineage = $derived(
    selected !== undefined && findNode(analysis.workspace, selected) ? lineageAround(analysis, selected) : undefined,
  );
  /** A search gives way to the selection once a node is clicked, or all that is drawn matches. */
  let showsMatches = $derived(search !== "" && !isNarrowed);
  const lighting = $derived({ lineage, matches: showsMatches ? matches : undefined, path: columns.onPath });

  const queue = new LayoutQueue(layOut, {
    onlayout: (next) => ([layout, failure] = [next, undefined]),
    onfailure: (message) => (failure = message),
  });
  const { workspace, graph } = $derived(present);
  const shape = $derived(graphShapeOf({ workspace, graph }, (isNarrowed && matches) || only));
  // Before the page is updated, so that the worker and the page work side by side.
  $effect.pre(() =>
    queue.request(withDrawers(withDrawers(shape, books.drawers), columns.drawers, columns.onPath !== undefined)),
  );
  onDestroy(() => queue.close());

  function select(id: NodeId): void {
    showsMatches = false;
    onselect(id);
  }

  function closePath(): void {
    // The keyboard may be on something that goes with the path.
    const hadFocus = root?.contains(document.activeElement);
    columns.choose(undefined);
    flushSync();
    if (hadFocus && !root?.contains(document.activeElement)) root?.focus({ preventScroll: true });
  }

  function clear(): void {
    if (columns.chosen) closePath();
    else if (!compact) selection.id = undefined;
  }

  function leave(): void {
    [isFull, isNarrowed] = [false, false];
    flushSync();
  }

  /** Escape undoes one thing at a time. */
  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    if (search !== "") [search, isNarrowed] = ["", false];
    else if (columns.chosen || (lineage && !compact)) clear();
    else if (isFull) isFull = false;
    else return;
    event.preventDefault();
  }
</script>

<svelte:window onpopstate={() => (isFull = false)} />

<div class="lineage-home">
  <div
    class={["lineage-graph", { compact, full: isFull, tracing: columns.chosen }]}
    role={isFull ? "main" : undefined}
    aria-label={isFull ? "Lineage graph, full screen" : undefined}
    tabindex="-1"
    bind:this={root}
    {onkeydown}
    {@attach isFull && liftOut}
  >
    {#if cards.size > 0 || isFull}
      <div class="graph-bar">
        {#if !compact}
          <GraphSearch
            bind:search
            bind:isNarrowed
            {found}
            onsearch={() => canvas?.showAll(isNarrowed ? undefined : matches)}
            onstep={(id) => (onselect(id), canvas?.showAll(new Set([id])))}
          />
        {/if}
        <GraphTools
          {layout}
          {cards}
          {compact}
          name={analysis.workspace.name}
          bind:isFull
          closedLayout={async () =>
            layout && columns.drawers.size + books.drawers.size === 0 ? layout : layOut(shape)}
          ontidy={() => queue.retry()}
        />
      </div>
    {/if}
    <div class="graph-body">
      <div class="graph-stage">
        {#if cards.size === 0}
          <div class="graph-message">
            <Workflow size={28} strokeWidth={1.4} />
            <p class="heading">No lineage yet</p>
            <p>Each file, its sources and the cells and reports that read them will appear here, from left to right.</p>
          </div>
        {:else if failure !== undefined}
          <div class="graph-message" role="alert">
            <p class="heading">The graph could not be drawn</p>
            <p>{failure} Your work is not affected.</p>
            <Button onclick={() => queue.retry()}>Try again</Button>
          </div>
        {:else if layout?.nodes.some((node) => cards.has(node.id))}
          <!-- A layout that shares no node with the cards is another workspace's, and its camera goes with it. -->
          <GraphCanvas
            bind:this={canvas}
            {layout}
            {cards}
            {lighting}
            {columns}
            {books}
            {compact}
            onselect={select}
            onclear={clear}
            onleave={leave}
          />
        {:else}
          <p class="graph-message">Arranging the graph…</p>
        {/if}
      </div>
      {#if columns.chosen}<PathPanel {columns} onselect={select} onclose={closePath} />{/if}
    </div>
    {#if cards.size > 0 && !columns.chosen}
      <div class={["graph-impact", { hint: !lineage }]} aria-live="polite">
        <p>
          {lineage
            ? impactOf(analysis, lineage.id)
            : "Select a node to see what it is made from, and what a fault in it would reach."}
        </p>
      </div>
    {/if}
  </div>
</div>
