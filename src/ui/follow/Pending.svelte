<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { isolateRuns } from "../../model/bidi.ts";
  import type { Answer } from "../base/answer.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";

  const { answer, doing }: { answer: Answer<unknown>; doing: string } = $props();
</script>

{#if answer.failure === undefined}
  <div class="working">
    <p role="status">{doing}</p>
    <Button onclick={answer.cancel}>Cancel</Button>
  </div>
{:else}
  <Callout tone="stale" icon={Info} role={answer.isCancelled ? "status" : "alert"}>
    {isolateRuns(answer.failure)}
  </Callout>
  <div><Button onclick={answer.retry}>Try again</Button></div>
{/if}

<style>
  .working {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    color: var(--text-muted);
  }
</style>
