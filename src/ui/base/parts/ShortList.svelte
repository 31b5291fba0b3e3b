<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";

  const { items, first, row }: { items: readonly Item[]; first: number; row: Snippet<[Item]> } = $props();

  const STEP = 100;
  let more = $state(0);
  const left = $derived(items.length - first - more);
</script>

<ul>
  {#each items.slice(0, first + more) as item (item)}<li>{@render row(item)}</li>{/each}
</ul>
{#if items.length > first}
  <footer>
    <Button variant="quiet" onclick={() => (more = left > 0 ? more + STEP : 0)}>
      {left > 0 ? `Show ${Math.min(left, STEP)} more` : "Show fewer"}
    </Button>
  </footer>
{/if}

<style>
  ul {
    list-style: none;
  }

  li {
    padding: 6px var(--space-3);
    font-size: var(--text-sm);
  }

  li + li,
  footer {
    border-top: 1px solid var(--border);
  }

  footer {
    padding: 2px;
    font-size: var(--text-sm);
  }
</style>
