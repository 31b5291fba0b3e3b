<script lang="ts">
  import { showTrace, type ValuePlace } from "../../features/trace/show.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Answering from "./Answering.svelte";
  import TraceView from "./TraceView.svelte";

  const { place }: { place: ValuePlace } = $props();
  const live = getLiveSession();

  const titles = {
    waiting: "Tracing the value back to its files…",
    cancelled: "The trace was cancelled",
    failed: "This value could not be traced",
  };
</script>

<Answering {titles} ask={(life) => showTrace(live.snapshot, place, life)}>
  {#snippet children(shown)}
    <TraceView {shown} onexplain={live.past ? undefined : () => overlays.open("explain", place)} />
  {/snippet}
</Answering>
