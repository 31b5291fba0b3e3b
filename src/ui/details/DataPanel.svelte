<script lang="ts">
  import { viewableNode } from "../../core/viewable.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { isTableNode, tableOf } from "../../model/kinds.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Panel from "../base/parts/Panel.svelte";
  import NodeChart from "../chart/NodeChart.svelte";
  import DataGrid from "../grid/DataGrid.svelte";

  const { id }: { id: NodeId } = $props();
  const live = getLiveSession();

  const node = $derived(findNode(live.workspace, id));
  const name = $derived(node?.name);
  const table = $derived(node && tableOf(node, live.analysis.outcomes));
  const viewable = $derived(name && table ? viewableNode(live.snapshot, id) : undefined);
  const status = $derived(statusOf(live.analysis, id));
  const staleReason = $derived(
    status.state === "fresh" ? undefined : status.state === "failed" ? "Its last run failed." : status.reason,
  );
</script>

<Panel title="Data">
  {#if viewable}
    <DataGrid {viewable} {staleReason} maxRows={15} />
    {#if isTableNode(node)}<NodeChart {node} active />{/if}
  {:else if status.state === "blocked"}
    <p class="nothing">No rows yet. {isolateRuns(status.reason)}</p>
  {:else if status.state === "failed" && status.why === "template"}
    <p class="nothing">No rows yet, since it cannot run.</p>
  {:else}
    <p class="nothing">No rows yet. Run the cell to see them.</p>
  {/if}
</Panel>
