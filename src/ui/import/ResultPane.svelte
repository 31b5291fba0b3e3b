<script lang="ts">
  import type { Page, TableInfo } from "../../model/table.ts";
  import { counted } from "../../model/wording.ts";
  import VersionGrid from "../grid/VersionGrid.svelte";
  import { HEADER_HEIGHT, ROW_HEIGHT } from "../grid/scrolling.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft }: { draft: ImportDraft } = $props();

  let height = $state(0);
  const table = $derived(draft.plan?.table);
  const maxRows = $derived(Math.max(1, Math.floor((height - HEADER_HEIGHT) / ROW_HEIGHT)));

  async function read({ columns, rowCount }: TableInfo, offset: number, limit: number): Promise<Page> {
    return { columns, rowCount, rows: await draft.readRows(offset, limit) };
  }
</script>

<div class="import-bar">
  <h3>As a table</h3>
  {#if table}<span>{counted(table.rowCount, "row")} · {counted(table.columns.length, "column")}</span>{/if}
</div>
<div class="rows" bind:clientHeight={height}>
  {#if table}
    <!-- Numbers are not grouped here, since 1,299 would cloud the question of how a file spells them. -->
    <!-- Each version gets a grid of its own, so that its rows cannot outlive its header. -->
    {#key table.version}
      <VersionGrid
        label="Result"
        {table}
        read={(offset, limit) => read(table, offset, limit)}
        muted={!draft.isReading && !draft.isCurrent}
        {maxRows}
        isUngrouped
      />
    {/key}
  {:else}
    <p>These settings give no table.</p>
  {/if}
</div>

<style>
  .import-bar {
    border-top: 1px solid var(--border-strong);
  }

  /* The header and whole rows, so that no gap is left below them. */
  .rows {
    flex: none;
    height: calc(42px + round(down, 21vh, 26px));
    overflow: hidden auto;
  }

  p {
    padding: var(--space-4);
    color: var(--text-muted);
  }
</style>
