<script lang="ts">
  import { untrack } from "svelte";
  import { Refusal } from "../../model/refusal.ts";
  import type { OverlayProps } from "../base/overlay-kinds.ts";
  import Dialog from "../base/parts/Dialog.svelte";

  const props: OverlayProps<"mapping"> = $props();
  const question = untrack(() => ({ ...props }));
  const { missing, candidates } = question.refusal;

  // Nothing is chosen beforehand: a wrong column that is accepted unread gives figures that look right.
  const headers = $state(missing.map(() => ""));

  function submit(): void {
    if (new Set(headers).size < headers.length) {
      throw new Refusal("bad-mapping", "One column of the file cannot replace two. Pick another for one of them.");
    }
    question.onreply(missing.map(({ column }, index) => [column, headers[index]]));
  }
</script>

<Dialog
  title="{question.file.name} lacks {missing.length === 1 ? 'a column' : 'columns'} in use"
  description="Nothing has changed yet. If the file has it under another name, pick that, and later files will be read the same way."
  action="Map and import"
  onsubmit={submit}
  onclose={question.onclose}
>
  {#each missing as { column, cells }, index (column)}
    <div class="row">
      <p><strong>{column}</strong><small class="fine-print">Read by {cells.join(", ")}</small></p>
      <select required aria-label="Column that replaces {column}" bind:value={headers[index]}>
        <option value="" disabled>Pick a column…</option>
        {#each new Set(candidates) as header (header)}<option>{header}</option>{/each}
      </select>
    </div>
  {/each}
</Dialog>

<style>
  .row {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: center;
    gap: var(--space-3);
    padding: 10px var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  small {
    display: block;
  }

  select {
    min-width: 0;
    height: var(--control-height);
    padding: 0 var(--space-1);
    border-radius: var(--radius);
  }
</style>
