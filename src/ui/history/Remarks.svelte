<script lang="ts">
  import type { SourceRun } from "../../model/history/runs.ts";
  import { remarksOn } from "./wording.ts";

  const { run }: { run: SourceRun } = $props();
</script>

{#each remarksOn(run) as { text, tone } (text)}
  <span style:color="var(--{tone})" style:background="var(--{tone}-soft)">{text}</span>
{/each}

<style>
  span {
    padding: 0 var(--space-2);
    border-radius: 10px;
    font-size: var(--text-xs);
    font-weight: 550;
    line-height: 20px;
    white-space: nowrap;
  }
</style>
