<script lang="ts">
  import { showTrace, type ValuePlace } from "../../features/trace/show.ts";
  import { answerOf } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import AnswerNotice from "../base/parts/AnswerNotice.svelte";
  import CautionsAbove from "../cautions/CautionsAbove.svelte";
  import CautionsUnder from "../cautions/CautionsUnder.svelte";
  import { hasParts, openQuestion } from "../grid/questions.ts";
  import TraceView from "./TraceView.svelte";

  const { place }: { place: ValuePlace } = $props();
  const live = getLiveSession();
  const answer = answerOf((signal) => showTrace(live.snapshot, place, signal));

  const titles = {
    waiting: "Tracing the value back to its files…",
    cancelled: "The trace was cancelled",
    failed: "This value could not be traced",
  };
</script>

{#if answer.value}
  <CautionsAbove node={place.node} />
  <CautionsUnder trace={answer.value.trace} />
  <TraceView
    shown={answer.value}
    onexplain={live.past ? undefined : () => overlays.open("explain", place)}
    onsplit={hasParts(live, place.node, place.column) ? () => openQuestion(live, "breakdown", place) : undefined}
  />
{:else}
  <AnswerNotice {answer} {titles} />
{/if}
