<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { onDestroy, untrack } from "svelte";
  import { openMarkedSheet } from "../../features/trace/show-sheet.ts";
  import type { FileRows } from "../../features/trace/show-trace.ts";
  import { messageOf } from "../../model/refusal.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import SheetView from "../import/SheetView.svelte";

  const props: { traced: FileRows } = $props();
  const traced = untrack(() => props.traced);
  const { rowCount } = traced.rows.info;

  const life = new AbortController();
  const opening = openMarkedSheet(getLiveSession().snapshot, traced, life.signal);
  onDestroy(() => life.abort());

  let wanted = 0;
  let place = $state.raw<{ index: number; row: number; column?: number }>();

  /** It goes round at either end. */
  function step(by: number): void {
    const index = (wanted = (wanted + by + rowCount) % rowCount);
    void attempt(async () => {
      // A sheet that cannot be shown says so in its own place.
      const found = await (await opening.catch(() => undefined))?.placeOf(index);
      if (found && index === wanted) place = { index, ...found };
    });
  }
  step(0);
</script>

<div class="frame" {@attach (frame) => frame.scrollIntoView({ block: "nearest" })}>
  <div class="bar">
    <p role="status">
      {#if place}
        <strong>Row {place.row}</strong>, {(place.index + 1).toLocaleString("en-US")} of {rowCount.toLocaleString(
          "en-US",
        )}
      {/if}
    </p>
    <Button variant="quiet" icon={ChevronUp} disabled={rowCount === 1} onclick={() => step(-1)}>Previous row</Button>
    <Button variant="quiet" icon={ChevronDown} disabled={rowCount === 1} onclick={() => step(1)}>Next row</Button>
  </div>
  {#await opening}
    <p class="trace-line">Reading {traced.file.name}…</p>
  {:then sheet}
    {#if sheet}<SheetView label="Cells of {traced.file.name}" shape={sheet.shape} read={sheet.read} {place} />{/if}
  {:catch error}
    <p class="trace-line" role="alert">{traced.file.name} could not be shown. {messageOf(error)}</p>
  {/await}
</div>

<style>
  .frame {
    display: flex;
    flex-direction: column;
    height: min(460px, 70vh);
    scroll-margin-bottom: var(--space-4);
  }

  .bar {
    --control-height: 24px;
    display: flex;
    align-items: center;
    padding: 3px 6px 3px var(--space-3);
    border-block: 1px solid var(--border);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;

    p {
      flex: 1;
    }
  }

  strong {
    color: var(--text);
    font-weight: 600;
  }
</style>
