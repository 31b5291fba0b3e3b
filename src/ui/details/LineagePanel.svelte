<script lang="ts">
  import { downstream, upstream } from "../../model/graph/graph.ts";
  import { counted } from "../../model/wording.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Panel from "../base/parts/Panel.svelte";
  import { showDetails } from "../base/route.svelte.ts";
  import LineageGraph from "../graph/LineageGraph.svelte";

  const { id }: { id: NodeId } = $props();
  const live = getLiveSession();

  const DEPTHS = [0, 1, 2, 3, 5, 10];
  const depths = $state({ Upstream: Infinity, Downstream: Infinity });

  function within(up: number, down: number): ReadonlySet<NodeId> {
    const { graph } = live.analysis;
    return new Set([...upstream(graph, id, up), ...downstream(graph, id, down)]);
  }

  const only = $derived(within(depths.Upstream, depths.Downstream));
  const hidden = $derived(within(Infinity, Infinity).size - only.size);
</script>

<Panel title="Lineage" note={hidden > 0 ? `${counted(hidden, "more node")} beyond this depth` : undefined}>
  {#snippet tools()}
    {#each ["Upstream", "Downstream"] as const as side (side)}
      <label class="fine-print">
        {side}
        <select class="field" aria-label="{side} depth" bind:value={depths[side]}>
          <option value={Infinity}>All</option>
          {#each DEPTHS as depth (depth)}
            <option value={depth}>{depth === 0 ? "None" : counted(depth, "step")}</option>
          {/each}
        </select>
      </label>
    {/each}
  {/snippet}
  <div>
    <LineageGraph analysis={live.analysis} task={live.task} selected={id} onselect={showDetails} {only} compact />
  </div>
</Panel>

<style>
  div {
    position: relative;
    isolation: isolate;
    height: clamp(340px, 42vh, 480px);
    background: var(--canvas);
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-left: var(--space-1);
  }
</style>
