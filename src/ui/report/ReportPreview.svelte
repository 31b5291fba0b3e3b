<script lang="ts">
  import { getAbortSignal, type ComponentProps } from "svelte";
  import type { ResolvedReport } from "../../features/report/resolved.ts";
  import { parseReport, type ParsedEmbed } from "../../model/report/syntax.ts";
  import { getLiveManager, getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import FigureMenu from "../chart/FigureMenu.svelte";
  import { chartMarkOf, pickMarks } from "../chart/pick-marks.ts";
  import { assertUnchanged, type PickedValue } from "../chart/picked.ts";
  import MovedFigures from "./MovedFigures.svelte";
  import { prepareSections } from "./patch-children.ts";
  import { renderingOf, type Drawn } from "./rendering.svelte.ts";
  import { leaveOneTabStop, moveInTable } from "./table-keys.ts";
  import WaitingRuns from "./WaitingRuns.svelte";
  import "../../features/report/render/report.css";

  interface Props {
    text: string;
    /** The level that `#` gets. */
    topHeading?: number;
    /** A sample is only to be looked at. */
    isSample?: boolean;
    /** With it, the menu offers to edit. `place` counts the embeds of the text. */
    onedit?(part: ParsedEmbed, place: number): void;
    onresolved?(resolved: ResolvedReport): void;
    /** Told of the first block that a change of the text has altered. */
    onrewritten?(block: Element): void;
  }

  const { text, topHeading = 3, isSample = false, onedit, onresolved, onrewritten }: Props = $props();
  const live = getLiveSession();

  /** Each embed becomes one of these. */
  const SLOT = ".report-figure, .report-block, .report-error, .report-pending";
  const WIDTH_STEP = 20;

  let holder: HTMLElement;
  /** Set only once the markup is in place, so that marks go on the new elements. */
  let placed = $state.raw<{ holder: HTMLElement; drawn: Drawn }>();
  let chartWidth = $state<number>();
  let menu = $state.raw<Omit<ComponentProps<typeof FigureMenu>, "onclose">>();
  const manager = getLiveManager();
  // The present's, since the runs of a past one never change.
  const allowedRuns = $derived(manager.open.runs.filter(({ allowed }) => allowed).length);
  const rendering = renderingOf(live, () => ({ text, allowedRuns, topHeading, chartWidth }));

  /** In steps, so that resizing does not draw charts anew for every pixel. A hidden preview has no width. */
  function fit(room: number): void {
    if (room >= WIDTH_STEP) chartWidth = room - (room % WIDTH_STEP);
  }

  function adjust(content: Element): void {
    leaveOneTabStop(content);
    if (isSample) for (const each of content.querySelectorAll("[data-row]")) each.removeAttribute("tabindex");
  }

  $effect(() => {
    const [drawn, signal] = [rendering.value, getAbortSignal()];
    void prepareSections(holder, drawn?.sections ?? [], adjust).then((putInPlace) => {
      if (signal.aborted) return;
      const block = putInPlace();
      if (block && placed && placed.drawn.text !== drawn?.text) onrewritten?.(block);
      placed = drawn && { holder, drawn };
    });
  });

  $effect(() => {
    if (rendering.value?.resolved) onresolved?.(rendering.value.resolved);
  });

  function valueOf({ dataset: { node, row, column } }: HTMLElement | SVGElement): PickedValue | undefined {
    const analysis = placed?.drawn.resolved?.analysis;
    return analysis && node ? { analysis, node, row: Number(row), column: Number(column) } : undefined;
  }

  function editOf(element: Element): ComponentProps<typeof FigureMenu>["edit"] {
    const parts = parseReport(placed?.drawn.text ?? "");
    const slots: (Element | null)[] = [...holder.querySelectorAll(SLOT)];
    const place = slots.indexOf(element.closest(SLOT));
    const part = parts[place];
    // Markdown drops some text, such as a table's surplus cells, and the two lists then differ.
    if (!onedit || !part?.embed || slots.length !== parts.length) return undefined;
    return { label: `Edit ${part.embed.kind}…`, open: () => onedit(part, place) };
  }

  function openSplit(opener: HTMLElement, event: Event): void {
    const resolved = placed?.drawn.resolved;
    const shown = resolved?.shown.get(opener.dataset.split ?? "");
    if (!resolved || !shown || !("question" in shown)) return;
    event.preventDefault();
    const { figures: places, request } = shown.question;
    void attempt(() => {
      for (const place of places) assertUnchanged({ ...place, analysis: resolved.analysis }, live.snapshot.analysis);
      overlays.open("split", { places, isDifference: places.length > 1, request }, opener);
    }, "figure");
  }

  function offer(event: MouseEvent | KeyboardEvent): void {
    const target = event.target as Element;
    const element = chartMarkOf(event) ?? target.closest<HTMLElement | SVGElement>(`[data-row], ${SLOT}`);
    if (!element || target.closest("a")) return;
    const opener = element.querySelector<HTMLElement>("[data-split]");
    if (opener) return openSplit(opener, event);
    const [value, edit] = [valueOf(element), editOf(element)];
    if (!value && !edit) return;
    const isLarge = !element.matches("span") && event instanceof MouseEvent;
    const rect = isLarge ? new DOMRect(event.clientX, event.clientY) : element.getBoundingClientRect();
    menu = { element, rect, value, edit };
    event.preventDefault();
    // A chart's marks would otherwise be traced without the menu.
    event.stopPropagation();
  }

  function onclickcapture(event: MouseEvent): void {
    const selection = getSelection();
    const endsSelecting = selection?.isCollapsed === false && selection.containsNode(event.target as Node, true);
    if (endsSelecting) event.stopPropagation();
    else offer(event);
  }

  function onkeydowncapture(event: KeyboardEvent): void {
    if (event.key === "Enter" || event.key === " ") offer(event);
    else moveInTable(event);
  }
</script>

{#if rendering.failure}<p role="alert">This report could not be shown. {rendering.failure}</p>{/if}
{#if placed?.drawn.resolved}<WaitingRuns resolved={placed.drawn.resolved} />{/if}
<div
  class={{ sample: isSample }}
  aria-busy={rendering.isPending || placed?.drawn !== rendering.value}
  bind:this={holder}
  bind:clientWidth={null, fit}
  {...!isSample && { onclickcapture, onkeydowncapture }}
  {@attach !isSample && pickMarks}
></div>
{#if placed && !isSample}<MovedFigures {...placed} />{/if}

{#each menu ? [menu] : [] as shown (shown)}<FigureMenu {...shown} onclose={() => (menu = undefined)} />{/each}

<style>
  p {
    color: var(--failed);
  }

  /* A long report is laid out only where it is in sight. */
  div :global(.report-body + .report-body) {
    content-visibility: auto;
    contain-intrinsic-block-size: auto 5000px;
    overflow-clip-margin: var(--space-2);
  }

  div :global(.report-body + .report-body > :is(h3, h4, h5, h6):first-child) {
    margin-top: 1em;
  }

  .sample :global([data-row]) {
    pointer-events: none;
  }

  .sample :global([data-split]) {
    display: none;
  }

  .sample :global(.report-bridge) {
    cursor: auto;
  }

  div :global(svg [data-row]:hover) {
    filter: brightness(1.15);
    cursor: pointer;
  }

  div :global(svg [data-row]:focus) {
    outline: none;
    stroke: var(--text);
    stroke-width: 2px;
  }
</style>
