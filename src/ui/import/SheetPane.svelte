<script lang="ts">
  import { rangeOf } from "../../features/sources/settings/choices.ts";
  import type { SheetMark } from "../../features/sources/settings/preview.ts";
  import { positionsIn } from "../../model/recipe.ts";
  import { counted } from "../../model/wording.ts";
  import Button from "../base/parts/Button.svelte";
  import RowMenu from "./RowMenu.svelte";
  import SheetView from "./SheetView.svelte";
  import type { FilePlace } from "./account.ts";
  import type { ImportDraft } from "./draft.svelte.ts";
  import type { ReadWindow } from "./sheet-windows.svelte.ts";

  interface Props {
    draft: ImportDraft;
    file: number;
    place: FilePlace;
    onshow(place: FilePlace): void;
  }

  const { draft, file, place, onshow }: Props = $props();

  const { preview, plan } = $derived(draft);
  const shown = $derived(preview?.files[file]);
  /** It stands in while the file is read, unless the place to show lies below it. */
  const head = $derived.by(() => {
    const first = draft.headOf(file);
    return first && (place.row ?? 0) <= first.lastRow ? first : undefined;
  });
  const shape = $derived(shown ?? head);
  const percent = $derived(`${Math.round(draft.fraction * 100)}%`);
  const { headerRows } = $derived(draft.settings.overrides);
  const range = $derived(rangeOf(draft.settings, file));
  const read: ReadWindow = $derived.by(() => {
    if (preview) return draft.previewer.readWindow.bind(draft.previewer, preview, file);
    const { cells = [], marks = [] } = head ?? {};
    return async () => ({ cells, marks });
  });
  const firstRow = $derived((range ?? shown?.found)?.firstRow ?? 1);

  /** Only a new place moves the view: a new preview must not. */
  const column = $derived.by(() => {
    const index = plan?.recipe.columns.findIndex(({ name }) => name === place.column) ?? -1;
    const positions = plan ? positionsIn(plan.files[file], index) : [];
    return positions.length === 1 ? positions[0] : undefined;
  });
  const target = $derived.by(() => {
    const row = place.row ?? (column && shown?.found?.firstRow);
    return row ? { row, column } : undefined;
  });
  const marks: SheetMark[] = $derived.by(() => {
    if (!target?.column) return [];
    const { row, column } = target;
    return [{ firstRow: row, lastRow: row, firstColumn: column, lastColumn: column, tone: "found", label: "" }];
  });

  function startAt(row: number, rows: typeof headerRows): void {
    draft.override({ headerRows: rows });
    const lastRow = range?.lastRow && range.lastRow > row ? range.lastRow : undefined;
    draft.setRange(file, { firstColumn: 1, ...range, firstRow: row, lastRow });
  }
</script>

<div class="import-bar">
  <h3>In the file</h3>
  {#if !shown}
    {#if head}<span class="hint truncate">
        The first {counted(head.lastRow, "row")}. Reading the rest… {percent}
      </span>{/if}
  {:else if target}
    {const row = $derived(target.row)}
    <span class="hint">Row {row}</span>
    <RowMenu {draft} {shown} {file} {row} {read} />
    {#if !shown.names}
      <Button onclick={() => startAt(row, headerRows || 1)}>Header here</Button>
      <Button onclick={() => startAt(row, 0)}>Start here, no header</Button>
      <Button disabled={row < firstRow} onclick={() => draft.endAt(file, shown, row)}>End here</Button>
    {/if}
  {:else}
    <span class="hint truncate">
      Click a row to leave it out{shown.names ? "" : ", keep it, or put the header or the end there"}.
    </span>
  {/if}
</div>
{#if shape}
  {#key `${file} ${plan?.files[file].sheet ?? draft.settings.sheets[file]}`}
    <SheetView
      label="Cells of {draft.source.files[file].name}"
      {shape}
      {read}
      {marks}
      place={target}
      onselect={(row) => onshow({ row })}
    />
  {/key}
{:else}
  <p class="waiting">Reading {draft.source.files[file].name}… {percent}</p>
{/if}

<style>
  .import-bar > :global(button) {
    color: var(--text);
  }

  .hint {
    margin: 0 var(--space-2) 0 auto;
  }

  .waiting {
    margin: auto;
    color: var(--text-muted);
    font-variant-numeric: tabular-nums;
  }
</style>
