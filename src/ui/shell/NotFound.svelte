<script lang="ts">
  import SearchX from "@lucide/svelte/icons/search-x";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { focusHeading } from "../base/parts/focus.ts";
  import { route } from "../base/route.svelte.ts";

  const live = getLiveSession();
  const name = $derived("name" in route.address ? route.address.name : undefined);
</script>

<div class="sheet">
  <SearchX size={28} strokeWidth={1.4} />
  <h2 tabindex="-1" {@attach focusHeading}>
    {name === undefined ? "There is no page at this address" : `Nothing here is called ${name}`}
  </h2>
  {#if name !== undefined}
    <p>It may have been renamed or deleted, or belong to another workspace than {live.workspace.name}.</p>
  {/if}
  <a href={hashOf({ page: "transformations" })}>See every source and cell</a>
</div>

<style>
  div {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: var(--space-2);
    padding: var(--space-5) var(--space-5) 20vh;
    color: var(--text-muted);
    text-align: center;
  }

  h2 {
    color: var(--text);
  }
</style>
