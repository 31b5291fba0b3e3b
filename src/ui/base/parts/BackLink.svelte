<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import type { Snippet } from "svelte";

  const { href, children }: { href: string; children: Snippet } = $props();
</script>

<a {href}><ChevronLeft size={14} />{@render children()}</a>

<style>
  a {
    display: inline-flex;
    align-items: center;
    margin-left: -4px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    text-decoration: none;
  }

  a:hover {
    color: var(--accent);
  }
</style>
