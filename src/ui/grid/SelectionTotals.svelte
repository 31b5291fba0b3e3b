<script lang="ts">
  import type { Totals } from "../../features/view/settings.ts";
  import { messageOf } from "../../model/refusal.ts";
  import type { GridControl } from "./control.svelte.ts";
  import { groupDigits } from "./numbers.ts";
  import { sizeOf } from "./selection.ts";

  /** A selection that is still growing is not added up. */
  const REST_MS = 120;
  const { control }: { control: GridControl } = $props();

  let totals = $state.raw<Totals>();
  let note = $state<string>();

  $effect.pre(() => {
    const { view, area, isResuming } = control;
    totals = note = undefined;
    if (!area || sizeOf(area) === 1 || isResuming) return;
    note = "Adding up…";
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(async () => {
      const answer = await view.totals(area, signal).catch(messageOf);
      if (signal.aborted) return;
      [totals, note] = typeof answer === "string" ? [undefined, answer] : [answer, undefined];
    }, REST_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  });
</script>

<p aria-live="polite">
  {#if totals}
    {#if totals.sum !== undefined}
      <span title={totals.isExact ? undefined : "Floating-point values, added to 15 significant digits"}>
        Sum <b>{totals.isExact ? "" : "≈ "}{groupDigits(totals.sum)}</b>
      </span>
    {/if}
    <span title="Values that are not NULL">Count <b>{totals.count.toLocaleString("en-US")}</b></span>
  {:else}
    {note}
  {/if}
</p>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    gap: 0 var(--space-3);
    padding-right: var(--space-1);
  }

  b {
    color: var(--text);
    font-weight: 600;
  }
</style>
