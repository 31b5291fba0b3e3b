<script lang="ts">
  import { isKept, KEPT_RUNS } from "../../model/history/kept.ts";
  import { counted } from "../../model/wording.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const { ontrim }: { ontrim(): void } = $props();
  const live = getLiveManager().open;

  let isAsked = $state(false);
  const spare = $derived(
    live.runs
      .filter(isKept)
      .slice(0, -1)
      .filter(({ pin }) => pin === undefined).length,
  );

  function trim(): void {
    isAsked = false;
    ontrim();
  }
</script>

<div class="flex-row">
  {#if isAsked}
    <p class="fine-print" role="alert">
      Keep only the record of {counted(spare, "run")} of {live.workspace.name}, and erase the earlier files that no
      other run needs? Pinned runs and the latest one stay whole. This cannot be undone.
    </p>
    <Button variant="danger" onclick={trim}>Trim for good</Button>
  {:else}
    <p class="fine-print">
      History is what is stored only for pinned runs and the latest {KEPT_RUNS}, such as files since replaced.
    </p>
  {/if}
  {#if spare > 0 && !live.readOnly}
    <!-- One button that asks and backs out, so that a double click erases nothing. -->
    <Button onclick={() => (isAsked = !isAsked)}>{isAsked ? "Cancel" : "Trim history…"}</Button>
  {/if}
</div>

<style>
  div {
    margin-top: var(--space-3);
  }

  p {
    flex: 1;
  }

  [role="alert"] {
    color: var(--failed);
  }
</style>
