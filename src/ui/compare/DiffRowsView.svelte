<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { DiffRows } from "../../features/compare/rows.ts";
  import { counted, formatCount } from "../../model/wording.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { answerTo } from "../base/answer.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import IconButton from "../base/parts/IconButton.svelte";
  import DiffTable from "./DiffTable.svelte";

  const { rows, node, pageSize = 20 }: { rows: DiffRows; node: NodeId; pageSize?: number } = $props();

  const LABELS = { removed: "Removed rows", edited: "Edited rows", added: "Added rows" };

  /** A page of thousands of columns would take gigabytes to draw. Those with edits come first. */
  const FIRST_COLUMNS = 100;

  let columnCount = $state(FIRST_COLUMNS);
  let wanted = $state.raw<{ rows: DiffRows; offset: number }>();
  const offset = $derived(wanted?.rows === rows ? wanted.offset : 0);
  const answer = answerTo(
    () => ({ rows, offset }),
    async (asked, signal) => ({ ...asked, page: await asked.rows.read(asked.offset, pageSize, signal) }),
    { keepsLast: true },
  );
  const shown = $derived(answer.value);

  function turn(pages: number): void {
    const next = offset + pages * pageSize;
    if (next >= 0 && next < rows.count) wanted = { rows, offset: next };
  }
</script>

{#if answer.failure && !answer.isPending}
  <p class="line failed fine-print" role="alert">{answer.failure}</p>
{:else if rows.count === 0}
  <p class="line fine-print">No rows were {rows.change}.</p>
{:else if shown?.rows !== rows}
  <p class="line fine-print" role="status">Reading the rows…</p>
{:else}
  <DiffTable {node} page={shown.page} label={LABELS[rows.change]} {columnCount} />
  {#if shown.page.columns.length > columnCount}
    <div class="pager fine-print">
      <p role="status">{formatCount(columnCount)} of {counted(shown.page.columns.length, "column")}</p>
      <Button variant="quiet" onclick={() => (columnCount *= 2)}>More columns</Button>
    </div>
  {/if}
  {#if rows.count > pageSize}
    <div class="pager fine-print">
      <p role="status">
        {formatCount(shown.offset + 1)} to {formatCount(shown.offset + shown.page.rows.length)} of {counted(
          rows.count,
          "row",
        )}
      </p>
      <IconButton icon={ChevronLeft} label="Previous rows" aria-disabled={offset === 0} onclick={() => turn(-1)} />
      <IconButton
        icon={ChevronRight}
        label="Next rows"
        aria-disabled={offset + pageSize >= rows.count}
        onclick={() => turn(1)}
      />
    </div>
  {/if}
{/if}

<style>
  .line {
    padding: var(--space-3);
  }

  .failed {
    color: var(--failed);
  }

  .pager {
    display: flex;
    align-items: center;
    padding: 2px 6px 2px var(--space-3);
  }

  .pager p {
    flex: 1;
  }
</style>
