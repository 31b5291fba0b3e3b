<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { accountForRows } from "../../features/follow/account.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { answerTo } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Callout from "../base/parts/Callout.svelte";
  import InquiryFrame from "../trace/InquiryFrame.svelte";
  import Pending from "./Pending.svelte";
  import StageLine from "./StageLine.svelte";
  import { versionsKey } from "./basis.ts";
  import "./follow.css";

  const { node }: { node: NodeId } = $props();
  const live = getLiveSession();
  const answer = answerTo(
    () => versionsKey(live.analysis, [node]),
    (_, signal) => accountForRows(live.snapshot, node, signal),
    { release: (found) => found.release() },
  );
</script>

<InquiryFrame title="Account for the rows of {findNode(live.workspace, node)?.name ?? 'a deleted cell'}">
  {#if answer.value}
    <p class="follow-summary" role="status">The result has {counted(answer.value.rowCount, "row")}.</p>
    {#if answer.value.doubt}<Callout tone="stale" icon={Info}>{isolateRuns(answer.value.doubt)}</Callout>{/if}
    {#each answer.value.blocks as { title, stages, gap }, i (i)}
      <section class="follow-card">
        <div class="follow-head">
          <h3>{isolateRuns(title)}</h3>
          <span class="fine-print" aria-hidden="true">Rows in → out</span>
        </div>
        <ol>
          {#each stages as stage, at (at)}<StageLine {stage} account={answer.value} />{/each}
        </ol>
        {#if gap}<Callout tone="stale" icon={Info}>{isolateRuns(gap)}</Callout>{/if}
      </section>
    {/each}
  {:else}
    <Pending {answer} doing="Counting rows…" />
  {/if}
</InquiryFrame>

<style>
  ol {
    list-style: none;
  }
</style>
