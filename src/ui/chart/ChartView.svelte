<script lang="ts">
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { ComponentProps } from "svelte";
  import { drawChart } from "../../features/report/chart/draw.ts";
  import type { ChartSpec } from "../../model/annotations.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import type { ChartData } from "../../model/report/chart-data.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Callout from "../base/parts/Callout.svelte";
  import FigureMenu from "./FigureMenu.svelte";
  import { chartMarkOf, pickMarks } from "./pick-marks.ts";

  const { spec, data }: { spec: ChartSpec; data: ChartData } = $props();
  const live = getLiveSession();
  const WIDEST = 860;
  const STEP = 20;

  let room = $state(0);
  // In steps, so that dragging a pane does not draw it anew for every pixel.
  const width = $derived(Math.min(WIDEST, room - (room % STEP)));
  const drawing = $derived(width > 0 ? drawChart(spec, data, { width }) : undefined);
  const svg = $derived(drawing?.svg);
  let pointed = $state<string>();

  let menu = $state.raw<Omit<ComponentProps<typeof FigureMenu>, "onclose">>();

  function oncontextmenu(event: MouseEvent): void {
    const element = chartMarkOf(event);
    if (!element) return;
    event.preventDefault();
    const value = {
      analysis: live.analysis,
      node: data.node,
      row: Number(element.dataset.row),
      column: Number(element.dataset.column),
    };
    menu = { element, rect: new DOMRect(event.clientX, event.clientY), value };
  }

  function point(event: Event): void {
    pointed = chartMarkOf(event)?.getAttribute("aria-label") ?? undefined;
  }

  $effect(() => {
    if (svg) pointed = undefined;
  });
</script>

<div
  role="presentation"
  bind:clientWidth={room}
  {oncontextmenu}
  onfocusin={point}
  onpointermove={point}
  onpointerleave={() => (pointed = undefined)}
  {@attach pickMarks}
>
  {#if drawing?.problem}
    <Callout tone="stale" icon={TriangleAlert} role="status">{isolateRuns(drawing.problem)}</Callout>
  {:else if svg}
    <!-- eslint-disable-next-line svelte/no-at-html-tags -- Serialised from elements that hold all data as text. -->
    {@html svg}
    <p class="truncate" aria-hidden="true">
      {pointed ?? "Click a bar or point to see where it came from, or right-click it to ask more."}
    </p>
  {/if}
</div>

{#each menu ? [menu] : [] as shown (shown)}<FigureMenu {...shown} onclose={() => (menu = undefined)} />{/each}

<style>
  div :global([data-row]:hover) {
    filter: brightness(1.15);
  }

  div :global([data-row]:focus) {
    outline: none;
    stroke: var(--text);
    stroke-width: 2px;
  }

  p {
    margin-top: var(--space-1);
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
</style>
