<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import type { Viewable } from "../../core/viewable.ts";
  import { isAsStored } from "../../features/tables/view/settings.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import ColumnPanel from "../grid/ColumnPanel.svelte";
  import VersionGrid from "../grid/VersionGrid.svelte";
  import { blankMemory, GridControl } from "../grid/control.svelte.ts";
  import { HEADER_ROW, single, type GridCell } from "../grid/selection.ts";

  interface Props {
    /** Its version does not change. */
    viewable: Viewable;
    /** The value to point out, by its rowid. */
    chosen: GridCell | undefined;
    /** `row` gives a rowid, whatever the sort and the filters. */
    onpick(row: Promise<number>, column: number): void;
  }

  const { viewable, chosen, onpick }: Props = $props();
  const { session } = getLiveSession();
  const control = untrack(() => new GridControl(session.snapshot, { ...viewable, node: undefined }, blankMemory()));
  onDestroy(() => control.close());

  // The grid selects a value when the focus merely passes through it, and that must not replace the choice.
  function pick(): void {
    const place = control.selection?.focus;
    if (place && place.row !== HEADER_ROW) onpick(control.view.storedIndex(place.row), place.column);
  }

  $effect(() => {
    const place = chosen;
    untrack(() => {
      if (document.activeElement === control.element || !isAsStored(control.view.settings)) return;
      control.selection = place && single(place);
    });
  });
</script>

<div
  role="presentation"
  onpointerup={({ target }) => (target as Element).closest("[role=gridcell]") && pick()}
  onkeydown={({ defaultPrevented }) => defaultPrevented && pick()}
>
  <VersionGrid
    label="Rows of {viewable.name}"
    table={control.view.stored}
    read={(offset, limit) => control.view.read(offset, limit)}
    muted={false}
    maxRows={6}
    {control}
  />
</div>

{#each control.popup?.row === HEADER_ROW ? [control.popup] : [] as popup (popup)}
  <ColumnPanel {control} {popup} />
{/each}

<style>
  div {
    overflow: clip;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
  }
</style>
