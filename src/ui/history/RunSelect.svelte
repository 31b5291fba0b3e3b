<script lang="ts">
  import type { KeptRun } from "../../model/history/kept.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { titleOf } from "./wording.ts";

  interface Props {
    label: string;
    offered: readonly KeptRun[];
    /** A run's id, or undefined for the present. */
    chosen: string | undefined;
    offersNow?: boolean;
    onchoose(run: string | undefined): void;
  }

  const { label, offered, chosen, offersNow = false, onchoose }: Props = $props();
  const id = $props.id();
  const live = getLiveSession();
  const NOW = "";
</script>

<div>
  <label class="fine-print" for={id}>{label}</label>
  <select {id} class="field" bind:value={() => chosen ?? NOW, (run) => onchoose(run === NOW ? undefined : run)}>
    {#if offersNow}<option value={NOW}>Now</option>{/if}
    {#each offered as run (run.id)}<option value={run.id}>{titleOf(run)}</option>{/each}
    {#if chosen !== undefined && !offered.some((run) => run.id === chosen)}
      {const run = $derived(live.runs.find((each) => each.id === chosen))}
      <option value={chosen} disabled>{run ? titleOf(run) : "An unknown run"}</option>
    {/if}
  </select>
</div>

<style>
  div {
    display: grid;
    gap: 2px;
  }

  select {
    max-width: min(320px, 80vw);
  }
</style>
