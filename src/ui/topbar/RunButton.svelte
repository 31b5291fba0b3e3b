<script lang="ts">
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import Play from "@lucide/svelte/icons/play";
  import { KEYS } from "../base/keys.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { canRunStale, countToRun, previewRun, run } from "../base/run.ts";

  const live = getLiveManager();
  const count = $derived(countToRun(live.open.analysis));
  const ready = $derived(canRunStale(live.open));
  const variant = $derived(count > 0 ? "primary" : "plain");
</script>

<!-- Not `disabled`, which would take the keyboard's place away as the run starts. -->
<div>
  <Button
    {variant}
    icon={Play}
    title="Run all that is stale, and pending checks ({KEYS.runStale})"
    aria-disabled={!ready}
    onclick={() => ready && run(live.open.session)}
  >
    Run stale ({count})
  </Button>
  <Button
    {variant}
    icon={ListOrdered}
    title="Show what will run, and why"
    aria-label="Show what will run"
    aria-haspopup="dialog"
    aria-disabled={!ready}
    onclick={() => ready && previewRun()}
  />
</div>

<style>
  div {
    display: flex;
    flex: none;
  }

  div > :global(.button:first-child) {
    border-start-end-radius: 0;
    border-end-end-radius: 0;
  }

  div > :global(.button:last-child) {
    border-start-start-radius: 0;
    border-end-start-radius: 0;
  }

  div > :global(.plain:last-child) {
    border-left: 0;
  }

  div > :global(.primary:last-child) {
    margin-left: 1px;
  }
</style>
