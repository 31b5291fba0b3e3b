<script lang="ts">
  import { rangeOf } from "../../features/sources/settings/choices.ts";
  import type { SheetMark, SourcePreview } from "../../features/sources/settings/preview.ts";
  import { positionsIn } from "../../model/recipe.ts";
  import Button from "../base/parts/Button.svelte";
  import RowMenu from "./RowMenu.svelte";
  import SheetView from "./SheetView.svelte";
  import type { FilePlace } from "./account.ts";
  import type { ImportDraft } from "./draft.svelte.ts";
  import type { ReadWindow } from "./sheet-windows.svelte.ts";

  interface Props {
    draft: ImportDraft;
    preview: SourcePreview;
    file: number;
    place: FilePlace;
    onshow(place: FilePlace): void;
  }

  const { draft, preview, file, place, onshow }: Props = $props();

  const shown = $derived(preview.files[file]);
  const { headerRows } = $derived(draft.settings.overrides);
  const range = $derived(rangeOf(draft.settings, file));
  const read: ReadWindow = $derived(draft.previewer.readWindow.bind(draft.previewer, preview, file));
  const firstRow = $derived((range ?? shown.found)?.firstRow ?? 1);

  /** Only a new place moves the view: a new preview must not. */
  const column = $derived.by(() => {
    const index = preview.plan?.recipe.columns.findIndex(({ name }) => name === place.column) ?? -1;
    const positions = preview.plan ? positionsIn(preview.plan.files[file], index) : [];
    return positions.length === 1 ? positions[0] : undefined;
  });
  const target = $derived.by(() => {
    const row = place.row ?? (column && shown.found?.firstRow);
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
  {#if target}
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
{#key `${file} ${preview.plan?.files[file].sheet ?? draft.settings.sheets[file]}`}
  <SheetView
    label="Cells of {draft.source.files[file].name}"
    shape={shown}
    {read}
    {marks}
    place={target}
    onselect={(row) => onshow({ row })}
  />
{/key}

<style>
  .import-bar > :global(button) {
    color: var(--text);
  }

  .hint {
    margin: 0 var(--space-2) 0 auto;
  }
</style>
