<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { isolateRuns } from "../../model/bidi.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";
  import type { Asked } from "./answer.svelte.ts";

  const { asked, doing }: { asked: Asked<unknown>; doing: string } = $props();
  const { answer } = $derived(asked);
</script>

{#if answer.state === "working"}
  <div class="working">
    <p role="status">{doing}</p>
    <Button onclick={answer.cancel}>Cancel</Button>
  </div>
{:else if answer.state === "failed"}
  <Callout tone="stale" icon={Info} role={answer.wasCancelled ? "status" : "alert"}>
    {isolateRuns(answer.message)}
  </Callout>
  <div><Button onclick={asked.again}>Try again</Button></div>
{/if}

<style>
  .working {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    color: var(--text-muted);
  }
</style>
