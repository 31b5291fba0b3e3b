<script lang="ts" module>
  import type { TableNode } from "../../model/kinds.ts";
  import { tableOf } from "../../model/kinds.ts";
  import type { Component } from "svelte";
  import type { ChartSpec } from "../../model/annotations.ts";
  import type { TableInfo } from "../../model/table.ts";

  let Panel = $state.raw<Component<{ node: TableNode; spec: ChartSpec; table: TableInfo }>>();
</script>

<script lang="ts">
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";

  const { node, active }: { node: TableNode; active: boolean } = $props();
  const USUAL_HEIGHT = 380;
  const live = getLiveSession();
  const spec = $derived(node.chart);
  const table = $derived(spec && tableOf(node, live.analysis.outcomes));

  let measured = $state<number>();

  $effect(() => {
    if (!table || !active || Panel) return;
    void attempt(async () => (Panel = (await import("./ChartPanel.svelte")).default));
  });
</script>

{#if spec && table}
  {#if active && Panel}
    <div bind:offsetHeight={null, (height) => (measured = height || measured)}><Panel {node} {spec} {table} /></div>
  {:else}
    <div style:height="{measured ?? USUAL_HEIGHT}px"></div>
  {/if}
{/if}

<style>
  div {
    border-top: 1px solid var(--border);
  }
</style>
