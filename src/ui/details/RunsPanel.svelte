<script lang="ts">
  import { isolateRuns } from "../../model/bidi.ts";
  import type { CellRun } from "../../model/history/runs.ts";
  import { counted } from "../../model/wording.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Panel from "../base/parts/Panel.svelte";
  import ShortList from "../base/parts/ShortList.svelte";
  import { dateAndTime, duration } from "../base/parts/wording.ts";

  const { id }: { id: NodeId } = $props();
  const live = getLiveSession();
  const runs = $derived(
    live.runs
      .flatMap((whole) => whole.cells.filter(({ node }) => node === id).map((run) => ({ ...run, partOf: whole.id })))
      .reverse(),
  );

  function wording({ outcome }: CellRun): string {
    if (outcome.kind !== "succeeded") return outcome.kind === "failed" ? "Failed" : "Cancelled";
    return counted(outcome.table.rowCount, "row") + (outcome.unchanged ? ", unchanged" : "");
  }
</script>

<Panel title="Runs" note={runs.length > 1 ? `${runs.length}, latest first` : undefined}>
  {#snippet tools()}<a class="all" href={hashOf({ page: "history" })}>All runs</a>{/snippet}
  {#if runs.length === 0}<p class="nothing">No run is recorded.</p>{/if}
  <ShortList items={runs} first={5}>
    {#snippet row(run)}
      <details>
        <summary>
          <span class={run.outcome.kind}>{wording(run)}</span>
          <span class="when">{dateAndTime(run.startedAt)}</span>
        </summary>
        <p class="text-muted">
          Took {duration(run.durationMs)}.
          {#if run.inputs.length > 0}Read {run.inputs.map(({ name }) => name).join(", ")}.{/if}
          <a href={hashOf({ page: "history", run: run.partOf, name: run.name })}>Open this run</a>
        </p>
        {#if run.outcome.kind === "failed"}<p class="failed">{isolateRuns(run.outcome.message)}</p>{/if}
        <pre>{run.sql}</pre>
      </details>
    {/snippet}
  </ShortList>
</Panel>

<style>
  summary {
    line-height: 24px;
  }

  .all {
    margin-right: 6px;
    font-size: var(--text-sm);
  }

  summary::marker {
    color: var(--text-faint);
  }

  .when {
    float: right;
    color: var(--text-faint);
  }

  p,
  pre {
    margin: var(--space-1) 0;
    overflow-wrap: anywhere;
  }

  pre {
    padding: var(--space-2);
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  .failed {
    color: var(--failed);
  }
</style>
