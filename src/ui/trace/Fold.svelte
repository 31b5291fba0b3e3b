<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { untrack, type Snippet } from "svelte";
  import { isolateRuns } from "../../model/bidi.ts";

  /** The children exist only while it is open, so that closed rows are never read. */
  const { label, startsOpen = false, children }: { label: string; startsOpen?: boolean; children: Snippet } = $props();
  let isOpen = $state(untrack(() => startsOpen));
</script>

<button type="button" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
  <ChevronRight size={14} /><span class="truncate">{isolateRuns(label)}</span>
</button>
{#if isOpen}<div>{@render children()}</div>{/if}

<style>
  button {
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    height: 30px;
    padding: 0 var(--space-3) 0 var(--space-2);
    border-top: 1px solid var(--border);
    outline-offset: -2px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;

    &:hover {
      background: var(--surface-hover);
    }
  }

  [aria-expanded="true"] {
    color: var(--text);

    > :global(svg) {
      rotate: 90deg;
    }
  }

  div {
    border-top: 1px solid var(--border);
  }
</style>
