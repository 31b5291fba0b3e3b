<script lang="ts">
  import { viewableNode } from "../../core/viewable.ts";
  import { dayOf } from "../../model/clock.ts";
  import type { KeptRun } from "../../model/history/kept.ts";
  import type { TableNode } from "../../model/kinds.ts";
  import { counted } from "../../model/wording.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Panel from "../base/parts/Panel.svelte";
  import NodeChart from "../chart/NodeChart.svelte";
  import DataGrid from "../grid/DataGrid.svelte";
  import ReceivedBadge from "../received/ReceivedBadge.svelte";

  const { run, node }: { run: KeptRun; node: TableNode } = $props();
  const { snapshot } = getLiveSession();
  // A saved file takes this name, and must not pass for today's result.
  const viewable = $derived({ ...viewableNode(snapshot, node.id), name: `${node.name} as of ${dayOf(run.clock)}` });
</script>

<Panel title="Data" note={counted(viewable.info.rowCount, "row")}>
  {#snippet tools()}
    {#if viewable.info.received}<ReceivedBadge mark={viewable.info.received} />{/if}
  {/snippet}
  <DataGrid {viewable} maxRows={15} />
  <NodeChart {node} active />
</Panel>
