<script lang="ts">
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { isTableNode, ownText, tableOf } from "../../model/kinds.ts";
  import type { Node } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { shownState, showsState, STATES } from "../base/parts/states.ts";
  import { gridHeight } from "./card-height.ts";

  const { node, collapsed }: { node: Node; collapsed: boolean } = $props();
  const live = getLiveSession();

  const NOTICE_HEIGHT = 30;
  /** Laying out all of a long report would freeze the page. */
  const LONGEST_TEXT = 10_000;
  const state = $derived(shownState(node.id, statusOf(live.analysis, node.id), live.task));
  const table = $derived(tableOf(node, live.analysis.outcomes));
  const room = $derived(table && isTableNode(node) ? gridHeight(table, node.kind) : NOTICE_HEIGHT);
</script>

<!-- Stands in for a card that has never been near the screen: text to search for, in a box of about the right size. -->
<header>
  <h3>{node.name}</h3>
  <span>{showsState(node.kind, state) ? STATES[state].word : node.kind}</span>
</header>
{#if !collapsed}<pre style:margin-bottom="{room}px">{ownText(node)?.slice(0, LONGEST_TEXT)}</pre>{/if}

<style>
  header {
    display: flex;
    align-items: center;
    gap: var(--space-4);
    height: 38px;
    padding-left: 62px;
    white-space: nowrap;
  }

  h3 {
    font: 600 var(--text-md) var(--font-mono);
  }

  span {
    color: var(--text-faint);
    font-size: var(--text-xs);
  }

  pre {
    min-height: 37px;
    margin: 0;
    padding: var(--space-2) var(--space-3) var(--space-2) 36px;
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
    font: 12.5px / 20px var(--font-mono);
    white-space: pre-wrap;
  }
</style>
