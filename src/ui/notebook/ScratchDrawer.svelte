<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import Lazy from "../base/parts/Lazy.svelte";
  import { requests } from "./requests.svelte.ts";

  const Chevron = $derived(requests.scratchOpen ? ChevronDown : ChevronUp);

  function toggle(): void {
    if (requests.scratchOpen) requests.scratchOpen = false;
    else requests.openScratch();
  }
</script>

<section aria-label="Scratch query" class={{ open: requests.scratchOpen }}>
  <button
    class="flex-row"
    type="button"
    aria-label="Scratch query"
    aria-expanded={requests.scratchOpen}
    onclick={toggle}
  >
    <SquareTerminal size={14} />
    <strong>Scratch query</strong>
    <span class="truncate fine-print text-faint">Try out SQL without adding a cell</span>
    <Chevron size={14} />
  </button>
  {#if requests.scratchOpen}
    <Lazy load={() => import("./ScratchQuery.svelte")} />
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 66%;
    border-top: 1px solid var(--border);
    background: var(--surface);
  }

  .open {
    z-index: 1;
    border-color: var(--border-strong);
    box-shadow: 0 -6px 16px -10px var(--shadow-colour);
  }

  button {
    flex: none;
    height: 34px;
    padding: 0 var(--space-4);
    outline-offset: -2px;
    color: var(--text-muted);
    text-align: left;
  }

  button:hover {
    background: var(--surface-hover);
  }

  strong {
    flex: none;
    color: var(--text);
  }

  span {
    flex: 1;
  }
</style>
