<script lang="ts">
  import type { SourceRun } from "../../model/history/runs.ts";
  import Remarks from "./Remarks.svelte";
  import RunRecord from "./RunRecord.svelte";
  import { changesInBrief, headlineOf } from "./wording.ts";

  const { run }: { run: SourceRun } = $props();
</script>

<section class="surface" aria-label="What happened">
  <header class="flex-row wraps">
    <h3>{headlineOf(run)}</h3>
    <Remarks {run} />
    {#if run.changes?.length === 0}<p class="text-muted">{changesInBrief(run)}</p>{/if}
  </header>
  <RunRecord {run} />
</section>

<style>
  section {
    overflow: clip;
  }

  header {
    padding: 10px var(--space-3);
  }

  h3 {
    overflow-wrap: anywhere;
  }
</style>
