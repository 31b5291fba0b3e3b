<script lang="ts">
  import { explainChange } from "../../features/explain/explain.ts";
  import type { ChangeQuestion } from "../../features/explain/steps/bridge.ts";
  import { answerOf } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import AnswerNotice from "../base/parts/AnswerNotice.svelte";
  import BridgeView from "./BridgeView.svelte";

  const { question }: { question: ChangeQuestion } = $props();
  const live = getLiveSession();
  const fraction = $derived(live.task?.fraction ?? null);
  const answer = answerOf((signal) => explainChange(live.snapshot, question, { signal }));

  const titles = {
    waiting: "Applying the changes one at a time…",
    cancelled: "The explanation was cancelled",
    failed: "This change could not be explained",
  };
</script>

{#if answer.value}
  <BridgeView bridge={answer.value} />
{:else}
  <AnswerNotice {answer} {titles}>
    {#snippet progress()}
      <progress aria-label={live.task?.label ?? "Explaining"} {...fraction !== null && { value: fraction }}></progress>
    {/snippet}
  </AnswerNotice>
{/if}

<style>
  progress {
    width: 220px;
    accent-color: var(--accent);
  }
</style>
