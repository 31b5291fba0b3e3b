<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { untrack } from "svelte";
  import { viewableNode } from "../../core/viewable.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { upstream } from "../../model/graph/graph.ts";
  import { versionOf } from "../../model/kinds.ts";
  import { findNode, getNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Notice from "../base/parts/Notice.svelte";
  import DataGrid from "../grid/DataGrid.svelte";
  import InquiryFrame from "./InquiryFrame.svelte";
  import RunFirst from "./RunFirst.svelte";
  import Tracing from "./Tracing.svelte";
  import "./trace.css";

  const { node: id, row, column }: { node: NodeId; row: number; column: number } = $props();
  const live = getLiveSession();

  const node = $derived(findNode(live.workspace, id));
  const status = $derived(statusOf(live.analysis, id));
  const version = $derived(node && versionOf(node, live.analysis.outcomes));
  /** `row` means a row of this version, and of no other. */
  const askedOf = untrack(() => version);
  /** The same result can come to rest on other rows, and is then traced afresh. */
  const basis = $derived(
    [id, ...upstream(live.analysis.graph, id)]
      .map((each) => getNode(live.workspace, each))
      .map((each) => `${each.name} ${versionOf(each, live.analysis.outcomes)}`)
      .join(),
  );
</script>

<InquiryFrame title="Where did this come from?">
  {#if !node}
    <Notice icon={RefreshCw} title="This table has been deleted">There is nothing left to trace.</Notice>
  {:else if status.state !== "fresh" && live.past}
    <Notice icon={Clock} title="{node.name} was {status.state} in this run">
      Only a fresh result can be traced. Open a run in which it was fresh.
    </Notice>
  {:else if status.state !== "fresh"}
    <RunFirst
      {node}
      {status}
      why="Only a fresh result can be traced, since the rows behind an older one may have changed."
    />
  {:else if version !== askedOf}
    <Notice icon={RefreshCw} title="{node.name} has changed since you asked">
      These are its rows now. Choose a value to trace.
    </Notice>
    {#key version}
      <div class="trace-card"><DataGrid viewable={viewableNode(live.snapshot, id)} maxRows={12} /></div>
    {/key}
  {:else}
    {#key basis}<Tracing place={{ node: id, row, column }} />{/key}
  {/if}
</InquiryFrame>
