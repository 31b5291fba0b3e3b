<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Pin from "@lucide/svelte/icons/pin";
  import { isKept } from "../../model/history/kept.ts";
  import type { SourceRun } from "../../model/history/runs.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import PinControl from "./PinControl.svelte";
  import Remarks from "./Remarks.svelte";
  import RunRecord from "./RunRecord.svelte";
  import { changesInBrief, headlineOf, momentOf, timeOf } from "./wording.ts";

  const { run }: { run: SourceRun } = $props();
  const live = getLiveSession();
  let isUnfolded = $state(false);
</script>

<li class={{ modest: run.checksOnly }}>
  <div class="line">
    <Button
      variant="quiet"
      icon={isUnfolded ? ChevronDown : ChevronRight}
      aria-label="Record of {momentOf(run)}"
      aria-expanded={isUnfolded}
      onclick={() => (isUnfolded = !isUnfolded)}
    />
    <time datetime={run.clock}>{timeOf(run)}</time>
    <div class="story">
      <p class="headline">
        {#if run.pin !== undefined}<strong><Pin size={12} />{run.pin}</strong>{/if}
        <span>{headlineOf(run)}</span>
        <Remarks {run} />
      </p>
      {#if run.changes}<p class="changes">{changesInBrief(run)}</p>{/if}
    </div>
    <div class="tools">
      {#if isKept(run)}
        {#if !live.readOnly}<PinControl {run} />{/if}
        <a href={hashOf({ page: "history", run: run.id })} aria-label="Open the run of {momentOf(run)}">Open</a>
      {:else if !run.checksOnly && run.endedAt !== null}
        <span>Record only: files not kept</span>
      {/if}
    </div>
  </div>
  {#if isUnfolded}<RunRecord {run} />{/if}
</li>

<style>
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 0 var(--space-2);
    padding: var(--space-2) var(--space-3) var(--space-2) 6px;
    line-height: var(--control-height);
  }

  .modest .line {
    padding-block: 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  time {
    width: 64px;
    color: var(--text-muted);
    font-variant-numeric: tabular-nums;
  }

  .story {
    flex: 1 1 240px;
    overflow-wrap: anywhere;
  }

  .headline,
  .tools,
  strong {
    display: flex;
    align-items: center;
    gap: 0 var(--space-2);
  }

  .headline {
    flex-wrap: wrap;
  }

  strong {
    gap: var(--space-1);
    color: var(--accent);
  }

  .changes {
    color: var(--text-muted);
    line-height: 20px;
  }

  .tools {
    margin-left: auto;
  }

  .tools > span {
    color: var(--text-faint);
    font-size: var(--text-sm);
  }

  a {
    font-weight: 500;
  }
</style>
