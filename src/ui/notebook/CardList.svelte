<script lang="ts">
  import { cardsOf } from "../../model/cards.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { inSteps } from "../base/in-steps.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import NodeCard from "./NodeCard.svelte";
  import NoteCard from "./NoteCard.svelte";
  import { moveCard } from "./commands.ts";
  import { FarCards } from "./far-cards.svelte.ts";
  import type { ViewportWatcher } from "./viewport.ts";

  const { viewport }: { viewport: ViewportWatcher } = $props();
  const live = getLiveSession();
  const cards = $derived(cardsOf(live.workspace));
  const mounted = inSteps(() => cards);
  const farCards = new FarCards(live);

  let dragged = $state<NodeId>();
  /** Where the dragged card would land: 0 is above the first card. */
  let gap = $state<number>();

  const selection = getSelection();
  let list: HTMLElement;
  let selectedPlace = -1;

  // Deleting the card that holds the keyboard hands the keyboard to its neighbour.
  $effect(() => {
    const left = selectedPlace;
    selectedPlace = cards.findIndex(({ id }) => id === selection.id);
    if (selectedPlace >= 0 || left < 0 || document.activeElement !== document.body) return;
    list.children[Math.min(left, cards.length - 1)]
      ?.querySelector<HTMLElement>("h3 button, [role=note] button")
      ?.focus({ preventScroll: true });
  });

  function aim(event: DragEvent & { currentTarget: HTMLElement }, place: number): void {
    if (dragged === undefined) return;
    event.preventDefault();
    const { y, height } = event.currentTarget.getBoundingClientRect();
    gap = event.clientY < y + height / 2 ? place : place + 1;
  }

  function drop(event: DragEvent): void {
    const from = cards.findIndex(({ id }) => id === dragged);
    const card = cards[from];
    if (!card || gap === undefined) return;
    event.preventDefault();
    void moveCard(live.session, card, (gap > from ? gap - 1 : gap) - from);
  }
</script>

<svelte:window ondragend={() => (dragged = gap = undefined)} />

<ol bind:this={list}>
  {#each mounted.items as card, place (card.id)}
    <li
      class={{ dragged: dragged === card.id, above: gap === place, below: gap === place + 1 && gap === cards.length }}
      ondragenter={(event) => aim(event, place)}
      ondragover={(event) => aim(event, place)}
      ondropcapture={drop}
    >
      <div>
        {#if card.kind === "note"}
          <NoteCard note={card} {viewport} ondrag={() => (dragged = card.id)} />
        {:else}
          <NodeCard node={card} {farCards} {viewport} ondrag={() => (dragged = card.id)} />
        {/if}
      </div>
    </li>
  {/each}
</ol>

<style>
  ol {
    list-style: none;
  }

  li {
    padding: 7px 0;
  }

  div {
    position: relative;
  }

  .dragged > div {
    opacity: 0.5;
  }

  .above {
    box-shadow: 0 -2px var(--accent);
  }

  .below {
    box-shadow: 0 2px var(--accent);
  }
</style>
