<script lang="ts">
  import type { Snippet } from "svelte";

  const { children }: { children: Snippet } = $props();
</script>

<!-- In a tab of its own, since this one may hold work that is not saved. -->
<a href="?recover" target="_blank" rel="noopener">{@render children()}</a>

<style>
  a {
    color: var(--accent);
    text-underline-offset: 2px;
  }
</style>
