<script lang="ts">
  import { untrack } from "svelte";
  import { movedFigures, nodesShown, type MovedFigure } from "../../features/report/moved-figures.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import MovedLine from "../grid/MovedLine.svelte";
  import { trackMoves } from "../grid/moves.svelte.ts";
  import type { Drawn } from "./rendering.svelte.ts";

  /** `drawn` is what `holder` shows. The marks go on its elements, so no exported markup can have them. */
  const { holder, drawn }: { holder: HTMLElement; drawn: Drawn } = $props();
  const live = getLiveSession();

  const tracked = $derived(
    (drawn.resolved ? nodesShown(drawn.resolved) : []).flatMap((id) => trackMoves(live, id) ?? []),
  );
  const isIdle = $derived(live.task === null);

  const placeOf = (...parts: unknown[]): string => parts.join(" ");

  function mark(element: HTMLElement, { text, was }: MovedFigure): () => void {
    const title = element.getAttribute("title");
    element.dataset.moved = was === undefined ? "row" : "value";
    element.title = [was === undefined ? "In a new row." : `Was ${was}.`, title].filter(Boolean).join(" ");
    element.ariaLabel = `${text}, ${was === undefined ? "in a new row" : `was ${was}`}`;
    return () => {
      delete element.dataset.moved;
      element.ariaLabel = null;
      if (title === null) element.removeAttribute("title");
      else element.title = title;
    };
  }

  $effect(() => {
    const { text, resolved } = drawn;
    const figures = tracked.flatMap(({ baseline, moves: { marks } }) =>
      resolved && marks?.size ? movedFigures(text, resolved, baseline, marks) : [],
    );
    if (figures.length === 0) return;
    const byPlace = new Map(figures.map((each) => [placeOf(each.node, each.rowid, each.column, each.text), each]));
    const undoings = [...holder.querySelectorAll<HTMLElement>("span[data-row]")].flatMap((element) => {
      const { node, row, column } = element.dataset;
      const figure = byPlace.get(placeOf(node, row, column, element.textContent));
      return figure ? mark(element, figure) : [];
    });
    return () => undoings.forEach((undo) => undo());
  });
</script>

{#if tracked.length > 0}
  <div class="lines">
    {#each tracked as { baseline, moves } (moves)}
      <div {@attach isIdle && (() => untrack(() => moves.watch()))}><MovedLine {baseline} {moves} isNamed /></div>
    {/each}
  </div>
{/if}

<style>
  .lines {
    margin-top: var(--space-4);
    padding-block: 2px;
    border-radius: var(--radius);
    background: var(--surface-sunken);

    @media print {
      display: none;
    }
  }

  @media screen {
    :global(.report-body span[data-moved]) {
      border-radius: 2px;
      background: var(--running-soft);
    }

    /* The empty alternative keeps the sign from being read out. */
    :global(.report-body span[data-moved]::before) {
      content: "◤" / "";
      margin-right: 2px;
      color: var(--running);
      font-size: 9px;
      line-height: 1;
      vertical-align: 0.45em;
    }

    /* A plus before a figure would read as a difference. */
    :global(.report-body span[data-moved="row"]::before) {
      content: "●" / "";
    }
  }
</style>
