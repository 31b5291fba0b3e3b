<script lang="ts">
  import type { SourceRun } from "../../model/history/runs.ts";
  import Remarks from "./Remarks.svelte";
  import RunRecord from "./RunRecord.svelte";
  import { changesInBrief, headlineOf } from "./wording.ts";

  const { run }: { run: SourceRun } = $props();
</script>

<section aria-label="What happened">
  <header>
    <h3>{headlineOf(run)}</h3>
    <Remarks {run} />
    {#if run.changes?.length === 0}<p>{changesInBrief(run)}</p>{/if}
  </header>
  <RunRecord {run} />
</section>

<style>
  section {
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
    padding: 10px var(--space-3);
  }

  h3 {
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  p {
    color: var(--text-muted);
  }
</style>
