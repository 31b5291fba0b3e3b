<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { DiffPage, DiffRows } from "../../features/compare/rows.ts";
  import { messageOf } from "../../model/refusal.ts";
  import { counted } from "../../model/wording.ts";
  import IconButton from "../base/parts/IconButton.svelte";
  import { groupDigits } from "../grid/numbers.ts";
  import DiffTable from "./DiffTable.svelte";

  const { rows, pageSize = 20 }: { rows: DiffRows; pageSize?: number } = $props();

  const LABELS = { removed: "Removed rows", edited: "Edited rows", added: "Added rows" };

  let wanted = $state.raw<{ rows: DiffRows; offset: number }>();
  let shown = $state.raw<{ rows: DiffRows; offset: number; page: DiffPage }>();
  let failure = $state.raw<string>();
  const offset = $derived(wanted?.rows === rows ? wanted.offset : 0);

  $effect(() => {
    const life = new AbortController();
    const asked = { rows, offset };
    failure = undefined;
    rows.read(offset, pageSize, life.signal).then(
      (page) => life.signal.aborted || (shown = { ...asked, page }),
      (error: unknown) => life.signal.aborted || (failure = messageOf(error)),
    );
    return () => life.abort();
  });

  function turn(pages: number): void {
    const next = offset + pages * pageSize;
    if (next >= 0 && next < rows.count) wanted = { rows, offset: next };
  }

  const digits = (count: number): string => groupDigits(String(count));
</script>

{#if failure}
  <p class="line failed" role="alert">{failure}</p>
{:else if rows.count === 0}
  <p class="line">No rows were {rows.change}.</p>
{:else if shown?.rows !== rows}
  <p class="line" role="status">Reading the rows…</p>
{:else}
  <DiffTable page={shown.page} label={LABELS[rows.change]} />
  {#if rows.count > pageSize}
    <div class="pager">
      <p role="status">
        {digits(shown.offset + 1)} to {digits(shown.offset + shown.page.rows.length)} of {counted(rows.count, "row")}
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
  .line,
  .pager {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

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
