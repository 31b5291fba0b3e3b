<script lang="ts">
  import CircleX from "@lucide/svelte/icons/circle-x";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { untrack } from "svelte";
  import { questionAbout } from "../../features/explain/question.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { messageOf } from "../../model/refusal.ts";
  import { versionOf } from "../../model/kinds.ts";
  import { findNode, type NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Notice from "../base/parts/Notice.svelte";
  import { hasParts, openQuestion, placeBefore, QUESTIONS } from "../grid/questions.ts";
  import InquiryFrame from "../trace/InquiryFrame.svelte";
  import RunFirst from "../trace/RunFirst.svelte";
  import CompareLink from "./CompareLink.svelte";
  import SinceRun from "./SinceRun.svelte";
  import "../trace/trace.css";

  const { node: id, row, column }: { node: NodeId; row: number; column: number } = $props();
  const live = getLiveSession();

  const node = $derived(findNode(live.workspace, id));
  const status = $derived(statusOf(live.analysis, id));
  /** The row is known by what it is about from here on, so the question outlasts a rerun. */
  const asking = untrack(() => questionAbout(live.snapshot, id, row, column));
  // It is shown only once the result is fresh.
  asking.catch(() => undefined);

  const version = $derived(node && versionOf(node, live.analysis.outcomes));
  /** `row` means a row of this version, and of no other. */
  const askedOf = untrack(() => version);
  const before = $derived(placeBefore(live, { node: id, row, column }));
  const other = $derived(!before ? "another value" : before.row < row ? "the row before" : "the period before");
  const against = $derived(
    version === askedOf && hasParts(live, id, column)
      ? {
          label: `Explain it against ${other}`,
          open: () => openQuestion(live, "against", { node: id, row, column }),
        }
      : undefined,
  );
</script>

<InquiryFrame title={QUESTIONS.explain.label}>
  {#if !node}
    <Notice icon={RefreshCw} title="This table has been deleted">There is nothing left to explain.</Notice>
  {:else if status.state !== "fresh"}
    <RunFirst {node} {status} why="An explanation leads from an earlier run to a fresh result." />
  {:else}
    {#await asking then figure}
      <SinceRun {figure} name={node.name} {against} />
    {:catch error}
      <Notice icon={CircleX} title="This value cannot be explained">
        {isolateRuns(messageOf(error))}
        {#snippet action()}<CompareLink name={node.name} />{/snippet}
      </Notice>
    {/await}
  {/if}
</InquiryFrame>
