<script lang="ts">
  import { explainChange } from "../../features/explain/explain.ts";
  import type { ChangeQuestion } from "../../features/explain/steps/bridge.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Answering from "../trace/Answering.svelte";
  import BridgeView from "./BridgeView.svelte";

  const { question }: { question: ChangeQuestion } = $props();
  const live = getLiveSession();
  const fraction = $derived(live.task?.fraction ?? null);

  const titles = {
    waiting: "Applying the changes one at a time…",
    cancelled: "The explanation was cancelled",
    failed: "This change could not be explained",
  };
</script>

<Answering {titles} ask={(signal) => explainChange(live.snapshot, question, { signal })}>
  {#snippet progress()}
    <progress aria-label={live.task?.label ?? "Explaining"} {...fraction !== null && { value: fraction }}></progress>
  {/snippet}
  {#snippet children(bridge)}<BridgeView {bridge} />{/snippet}
</Answering>

<style>
  progress {
    width: 220px;
    accent-color: var(--accent);
  }
</style>
