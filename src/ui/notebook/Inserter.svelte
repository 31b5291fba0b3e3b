<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { startCell, startNote, startParameter } from "./commands.ts";

  const { before }: { before: string } = $props();
  const live = getLiveSession();
  const selection = getSelection();
  let hovered = $state(false);

  const KINDS = {
    Cell: () => startCell(live.session, selection, { before }),
    Note: () => startNote(live.session, { before }),
    Parameter: () => startParameter(live.session, selection, { before }),
  };
</script>

<!-- The gap above a card. The keyboard gets the same from the card's menu, without three more stops for each card. -->
<div role="presentation" onpointerenter={() => (hovered = true)} onpointerleave={() => (hovered = false)}>
  {#if hovered && !live.readOnly}
    {#each Object.entries(KINDS) as [kind, insert] (kind)}
      <button type="button" aria-label="Insert {kind.toLowerCase()} here" onclick={insert}>
        <Plus size={12} />{kind}
      </button>
    {/each}
  {/if}
</div>

<style>
  div {
    position: absolute;
    inset: -14px 0 auto;
    z-index: 1;
    display: flex;
    align-items: center;
    justify-content: center;
    gap: var(--space-1);
    height: 14px;
  }

  div:has(button) {
    background: linear-gradient(var(--accent), var(--accent)) center / 100% 1px no-repeat;
  }

  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    height: 24px;
    padding: 0 10px 0 var(--space-2);
    border: 1px solid var(--border-strong);
    border-radius: 12px;
    background: var(--surface-raised);
    font-size: var(--text-sm);
  }

  button:hover {
    border-color: var(--accent);
    color: var(--accent);
  }
</style>
