<script lang="ts">
  import type { Stop } from "../../features/follow/stops.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import MarkedSql from "../trace/MarkedSql.svelte";
  import RowsToggle from "./RowsToggle.svelte";

  const VERDICTS: Record<Stop["outcome"], { label: string; tone: string }> = {
    reaches: { label: "Reached", tone: "fresh" },
    "may-reach": { label: "May be reached", tone: "stale" },
    dropped: { label: "Dropped here", tone: "failed" },
    "dropped-by-here": { label: "Dropped here or earlier", tone: "failed" },
    "dropped-earlier": { label: "Dropped earlier", tone: "blocked" },
    "not-fresh": { label: "Not known", tone: "stale" },
  };

  const { stop }: { stop: Stop } = $props();
  const { cell, outcome, drops, rows } = $derived(stop);
  const { label, tone } = $derived(VERDICTS[outcome]);
</script>

<section class="follow-card" aria-label={cell.name}>
  <div class="follow-head">
    <h3>{cell.name}</h3>
    <span class="verdict" style:color="var(--{tone})" style:background="var(--{tone}-soft)">{label}</span>
  </div>
  {#if outcome !== "dropped-earlier"}
    <div class="follow-body">
      {#if rows}
        <RowsToggle
          {rows}
          before={stop.hasTwins ? "Together with rows equal to it, it is in" : "It is in"}
          after="of this result"
        />
      {:else if outcome === "reaches"}
        <p>It takes part in this result. In which of its rows could not be worked out exactly.</p>
      {:else if outcome === "may-reach"}
        <p>The SQL here, or before it, cannot be traced exactly, so the row may or may not take part.</p>
      {:else if outcome === "not-fresh"}
        <p>This result is not fresh. Run it first.</p>
      {:else}
        {#each drops as { reason }, i (i)}
          <p>{isolateRuns(reason)}</p>
        {:else}
          <p>The row adds nothing to this result. Which part of the SQL leaves it out could not be pinned down.</p>
        {/each}
      {/if}
    </div>
  {/if}
  {#if outcome === "dropped" || outcome === "dropped-by-here"}
    <MarkedSql
      sql={cell.sql}
      marks={drops.map(({ span }) => span)}
      label="SQL of {cell.name}, with what drops the row marked"
    />
  {/if}
</section>

<style>
  .verdict {
    flex: none;
    padding: 1px var(--space-2);
    border-radius: var(--radius-large);
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
