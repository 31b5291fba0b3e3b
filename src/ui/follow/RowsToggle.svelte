<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Viewable } from "../../core/viewable.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { counted } from "../../model/wording.ts";
  import DataGrid from "../grid/DataGrid.svelte";

  interface Props {
    rows: Viewable;
    /** The sentence is `before`, the count with its noun, then `after`. */
    before?: string;
    noun?: string;
    after: string;
  }

  const { rows, before, noun = "row", after }: Props = $props();
  let isOpen = $state(false);
  const Chevron = $derived(isOpen ? ChevronDown : ChevronRight);
</script>

<div>
  <button type="button" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
    <Chevron size={14} />
    <span>{isolateRuns(before ?? "")} <strong>{counted(rows.info.rowCount, noun)}</strong> {isolateRuns(after)}</span>
  </button>
  {#if isOpen}<div class="rows"><DataGrid viewable={rows} maxRows={8} /></div>{/if}
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    min-height: 24px;
    margin-left: -4px;
    padding: 0 6px 0 0;
    border-radius: var(--radius-small);
    text-align: left;

    &:hover {
      background: var(--surface-hover);
    }
  }

  strong {
    color: var(--accent);
  }

  .rows {
    margin: var(--space-1) 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
