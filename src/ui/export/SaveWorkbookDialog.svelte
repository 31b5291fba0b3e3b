<script lang="ts">
  import { untrack } from "svelte";
  import { saveWorkbook } from "../../features/tables/save/save.ts";
  import { statusOf } from "../../model/freshness/freshness.ts";
  import { isReadable } from "../../model/kinds.ts";
  import { counted } from "../../model/wording.ts";
  import { findNode, nodesOfKind, type Cell } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import { deliver } from "./download.ts";

  const { onclose }: { onclose(): void } = $props();
  const live = getLiveSession();

  const cells = $derived(nodesOfKind(live.workspace, "cell"));
  const isFresh = ({ id }: Cell): boolean => statusOf(live.analysis, id).state === "fresh";
  /** It ends a chain, or a report shows it. */
  function isFinal({ id }: Cell): boolean {
    const readers = live.analysis.graph.readers.get(id) ?? [];
    return readers.length === 0 || readers.some((reader) => !isReadable(findNode(live.workspace, reader)));
  }
  let chosen = $state(untrack(() => cells.filter((cell) => isFresh(cell) && isFinal(cell)).map(({ id }) => id)));

  function save(): void {
    const { session } = live;
    const ids = cells.map(({ id }) => id).filter((id) => chosen.includes(id));
    void deliver(() => saveWorkbook(session.snapshot, ids));
  }
</script>

<Dialog
  title="Save cells as a workbook"
  description="One xlsx file with a sheet for each cell, and a last sheet that lists the files behind them."
  action="Save workbook"
  onsubmit={save}
  {onclose}
>
  <div role="group" aria-label="Cells">
    {#each cells as cell (cell.id)}
      <label class="flex-row">
        <input type="checkbox" value={cell.id} bind:group={chosen} disabled={!isFresh(cell)} />
        <span class="truncate">{cell.name}</span>
        <small class="fine-print">
          {isFresh(cell)
            ? counted(live.analysis.outcomes[cell.id]?.result?.table.rowCount ?? 0, "row")
            : "Run it first"}
        </small>
      </label>
    {:else}
      <p class="flex-row">This workspace has no cells yet.</p>
    {/each}
  </div>
</Dialog>

<style>
  div {
    max-height: 40vh;
    overflow: auto;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  label,
  p {
    padding: var(--space-2) var(--space-3);
  }

  input {
    margin: 0;
    accent-color: var(--accent);
  }

  small {
    margin-left: auto;
    white-space: nowrap;
  }
</style>
