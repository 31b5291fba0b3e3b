<script lang="ts">
  import { allowRun } from "../../features/history/pins.ts";
  import type { ResolvedReport } from "../../features/report/resolved.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const { resolved }: { resolved: ResolvedReport } = $props();
  const manager = getLiveManager();

  const awaited = $derived([...resolved.shown.values()].flatMap((each) => (each.kind === "error" && each.run) || []));
  const runs = $derived(manager.open.runs.filter(({ id }) => awaited.includes(id)));
</script>

{#each runs as { id, pin, clock } (id)}
  <p>
    <Button disabled={manager.open.readOnly} onclick={() => attempt(() => allowRun(manager.open.session, id))}>
      Run the received SQL
    </Button>
    <span class="fine-print">of <bdi>{pin ?? `the run of ${clock.slice(0, 16)}`}</bdi></span>
  </p>
{/each}

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
    margin-bottom: var(--space-3);
  }
</style>
