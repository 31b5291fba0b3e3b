<script lang="ts">
  import { addCell } from "../../core/commands/nodes.ts";
  import { offendingRows } from "../../features/checks/offending-rows.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import type { Check } from "../../model/check.ts";
  import { checkEvidence } from "../../model/freshness/verdict.ts";
  import type { TableNode } from "../../model/kinds.ts";
  import { answerTo } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { getSelection } from "../base/selection.svelte.ts";
  import DataGrid from "../grid/DataGrid.svelte";

  const { node, check }: { node: TableNode; check: Check } = $props();
  const live = getLiveSession();
  const selection = getSelection();
  const answer = answerTo(
    () => JSON.stringify(checkEvidence(live.analysis, { node, check })),
    (_, signal) => offendingRows(live.snapshot, node.id, check.id, signal),
    { release: (found) => found.release() },
  );

  function makeCell(): void {
    if (check.rule.kind !== "query") return;
    const id = addCell(live.session, { sql: check.rule.sql, after: node.id });
    overlays.close("checks");
    selection.show(id);
  }
</script>

{#if answer.failure !== undefined}
  <p class="flex-row" role="alert">{isolateRuns(answer.failure)} <Button onclick={answer.retry}>Try again</Button></p>
{:else if !answer.value}
  <p class="flex-row" role="status">Finding the rows…</p>
{:else}
  {#each answer.value.tables as viewable (viewable)}
    {#if answer.value.tables.length > 1}<p class="flex-row">The rows of {viewable.name}</p>{/if}
    <div><DataGrid {viewable} maxRows={8} /></div>
    {#if !viewable.excerpt && !live.readOnly}
      <p class="flex-row">
        These rows are the query's own. To trace them, make it a cell.
        {#if check.severity === "block"}This check blocks that cell too, until you set it to warn.{/if}
        <Button onclick={() => attempt(makeCell)}>Make it a cell</Button>
      </p>
    {/if}
  {/each}
{/if}

<style>
  div {
    margin-right: 6px;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }

  p {
    justify-content: space-between;
    margin-right: 6px;
    color: var(--text-muted);
  }
</style>
