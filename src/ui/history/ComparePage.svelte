<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import { compareDefinitions } from "../../features/compare/changes/definition.ts";
  import { lastRunWhereDiffered, runsToCompare } from "../../model/history/earlier.ts";
  import { isTableNode } from "../../model/kinds.ts";
  import { findNode, type Node, type Workspace } from "../../model/workspace.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import BackLink from "../base/parts/BackLink.svelte";
  import { focusHeading } from "../base/parts/focus.ts";
  import { route, showComparison } from "../base/route.svelte.ts";
  import CompareView from "../compare/CompareView.svelte";
  import RunSelect from "./RunSelect.svelte";

  /** Its id does not change. */
  const { node }: { node: Node } = $props();
  const live = getLiveSession();

  const id = $derived(node.id);
  const asked = $derived(route.address.page === "compare" ? route.address : undefined);
  const offered = $derived(runsToCompare(live.runs, node));
  const after = $derived(asked?.after);
  const before = $derived(asked?.before ?? previousRun());

  /** Where the node never differed, the latest run before shows just that. */
  function previousRun(): string | undefined {
    const place = live.runs.findIndex((run) => run.id === after);
    const earlier = place < 0 ? live.runs : live.runs.slice(0, place + 1);
    const later = live.runs[place]?.snapshot ?? live.analysis;
    const candidates = runsToCompare(earlier, node);
    const differed = isTableNode(node)
      ? lastRunWhereDiffered(earlier, later, id)
      : candidates.find(({ snapshot }) => wasEdited(snapshot.workspace, later.workspace));
    return differed?.id ?? candidates.find((run) => run.id !== after)?.id ?? after;
  }

  function wasEdited(before: Workspace, after: Workspace): boolean {
    const sides = { before: findNode(before, id), after: findNode(after, id) };
    return compareDefinitions(sides, { before, after }).verdict === "edited";
  }
</script>

<section class="sheet" aria-label="Comparison of {node.name}">
  <div class="column page-column">
    <header>
      <div class="title">
        <BackLink href={hashOf({ page: "node", name: node.name })}>Details of {node.name}</BackLink>
        <h2 tabindex="-1" {@attach focusHeading}>Compare {node.name}</h2>
      </div>
      {#if before !== undefined}
        <RunSelect
          label="Before"
          {offered}
          chosen={before}
          onchoose={(run) => showComparison(id, { before: run, after })}
        />
        <span class="arrow text-muted"><ArrowRight size={14} /></span>
        <RunSelect
          label="After"
          {offered}
          offersNow
          chosen={after}
          onchoose={(run) => showComparison(id, { before, after: run })}
        />
      {/if}
    </header>
    {#if before === undefined}
      <p class="text-muted">
        No kept run has {isTableNode(node) ? "a result for" : "a version of"}
        {node.name}, so there is nothing to compare it with yet. Each run from now on is kept in
        <a href={hashOf({ page: "history" })}>History</a>.
      </p>
    {:else}
      {#key `${before} ${after}`}<CompareView node={id} {before} {after} />{/key}
    {/if}
  </div>
</section>

<style>
  .column {
    max-width: 1440px;
    padding: var(--space-3) var(--space-5) var(--space-6);
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: var(--space-2);
  }

  .title {
    flex: 1 1 240px;
  }

  .arrow {
    display: flex;
    align-items: center;
    height: var(--control-height);
  }
</style>
