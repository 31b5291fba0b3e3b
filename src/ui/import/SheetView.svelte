<script lang="ts">
  import { untrack } from "svelte";
  import type { SheetMark, SheetShape } from "../../features/sources/settings/preview.ts";
  import { columnLetters, MAX_COLUMNS } from "../../features/sources/settings/range.ts";
  import { columnsInView, edgesOf } from "../grid/columns.ts";
  import { Scroller } from "../grid/scroller.svelte.ts";
  import { barFor, extentOf, indexesOf, ROW_HEIGHT, rowsInView, travelOf } from "../grid/scrolling.ts";
  import SheetRow from "./SheetRow.svelte";
  import { SheetWindows, type ReadWindow } from "./sheet-windows.svelte.ts";
  import "../grid/grid.css";

  interface Props {
    label: string;
    shape: SheetShape;
    /** Another function stands for other contents. */
    read: ReadWindow;
    /** Shown on top of the marks that come with each window. */
    marks?: readonly SheetMark[];
    /** Its row is selected, and it is brought into view. */
    place?: { row: number; column?: number };
    onselect?(row: number): void;
  }

  const { label, shape, read, marks = [], place, onselect }: Props = $props();
  const id = $props.id();

  const NARROWEST = 84;
  const WIDEST = 280;
  const LETTER_WIDTH = 7.6;
  const PADDING = 22;
  /** Empty rows and columns fill the view, as in a spreadsheet. */
  const FEWEST_COLUMNS = 26;
  let element: HTMLElement | undefined = $state.raw();
  let box: DOMRectReadOnly | undefined = $state.raw();

  const viewHeight = $derived(Math.max(0, (box?.height ?? 0) - ROW_HEIGHT));
  const rowCount = $derived(Math.max(shape.lastRow, Math.ceil(viewHeight / ROW_HEIGHT)));
  const gutter = $derived(98 + String(rowCount).length * 7);
  const edges = $derived.by(() => {
    const count = Math.min(MAX_COLUMNS, Math.max(shape.lastColumn, FEWEST_COLUMNS));
    const lengths = Array.from({ length: count }, (_, index) => shape.lengths.get(index + 1) ?? 0);
    const all = edgesOf(
      lengths.map((length) => Math.min(Math.max(NARROWEST, Math.ceil(length * LETTER_WIDTH) + PADDING), WIDEST)),
    );
    const filling = all.findIndex((edge) => edge >= (box?.width ?? 0) - gutter);
    return filling < 0 ? all : all.slice(0, Math.max(shape.lastColumn, filling - 1, 1) + 1);
  });

  const scroller = new Scroller(() => travelOf(rowCount, viewHeight));
  const rows = $derived(rowsInView(scroller.top, viewHeight, rowCount));
  const span = $derived(columnsInView(edges, scroller.left, box?.width ?? 0));
  const columns = $derived(indexesOf(span).map((index) => index + 1));
  const view = $derived({
    firstRow: rows.start + 1,
    lastRow: Math.max(rows.start + 1, rows.end),
    firstColumn: span.start + 1,
    lastColumn: Math.max(span.start + 1, span.end),
  });

  const windows = new SheetWindows();
  const allMarks = $derived([...(windows.held?.marks ?? []), ...marks]);
  $effect(() => {
    const wanted = [view, read] as const;
    untrack(() => void windows.show(...wanted));
  });

  const isMeasured = $derived(viewHeight > 0);
  $effect(() => {
    const target = place;
    if (target && isMeasured) untrack(() => element && reveal(element, target.row, target.column));
  });

  function reveal(scrolled: HTMLElement, row: number, column: number | undefined): void {
    if (
      column &&
      (edges[column - 1] < scroller.left || edges[column] > scroller.left + scrolled.clientWidth - gutter)
    ) {
      scrolled.scrollLeft = edges[column - 1] - NARROWEST;
    }
    const top = (row - 1) * ROW_HEIGHT;
    if (top >= scroller.top && top + ROW_HEIGHT <= scroller.top + viewHeight) return;
    const travel = travelOf(rowCount, viewHeight);
    // By way of the top, since the scroller takes a short move for a step and does not scale it.
    for (const offset of [0, barFor(Math.min(top - viewHeight / 2, travel.rows), travel)]) {
      scrolled.scrollTop = offset;
      scrolled.dispatchEvent(new Event("scroll"));
    }
  }

  function onclick({ target }: MouseEvent): void {
    const row = (target as HTMLElement).closest<HTMLElement>("[data-row]")?.dataset.row;
    if (row) onselect?.(Number(row));
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !onselect) return;
    event.preventDefault();
    const isInView = place && place.row >= view.firstRow && place.row <= view.lastRow;
    onselect(Math.min(Math.max(isInView ? place.row + step : view.firstRow, 1), rowCount));
  }
</script>

{#if windows.failure}<p role="alert">These rows could not be read. {windows.failure}</p>{/if}
<div
  class="sheet"
  role="grid"
  tabindex="0"
  aria-label={label}
  aria-readonly="true"
  aria-rowcount={rowCount + 1}
  aria-colcount={edges.length}
  aria-busy={!windows.failure && !windows.has(view, read)}
  aria-activedescendant={place && place.row > rows.start && place.row <= rows.end ? `${id}-${place.row}` : undefined}
  style:--row-height="{ROW_HEIGHT}px"
  style:--gutter="{gutter}px"
  bind:this={element}
  bind:contentRect={box}
  {@attach scroller.attach}
  {onclick}
  {onkeydown}
>
  <div
    class="extent"
    style:width="{gutter + edges[edges.length - 1]}px"
    style:height="{ROW_HEIGHT + extentOf(rowCount)}px"
  >
    <div class="window" style:height="{ROW_HEIGHT + viewHeight}px">
      <div class="grid-line letters" role="row" aria-rowindex={1}>
        <div class="grid-gutter" role="columnheader"><span class="visually-hidden">Row</span></div>
        {#each columns as column (column)}
          <div
            class="grid-slot"
            role="columnheader"
            aria-colindex={column + 1}
            style:left="{edges[column - 1]}px"
            style:width="{edges[column] - edges[column - 1]}px"
          >
            {shape.names?.[column - 1] ?? columnLetters(column)}
          </div>
        {/each}
      </div>
      <div role="rowgroup" style:margin-top="{rows.start * ROW_HEIGHT - scroller.top}px">
        {#each indexesOf(rows).map((index) => index + 1) as row (row)}
          <SheetRow
            id="{id}-{row}"
            {row}
            {columns}
            {edges}
            cells={windows.held?.cells.filter((cell) => cell.row === row && cell.column < edges.length) ?? []}
            marks={allMarks.filter(({ firstRow, lastRow }) => firstRow <= row && row <= lastRow)}
            isSelected={row === place?.row}
          />
        {/each}
      </div>
    </div>
  </div>
</div>

<style>
  .sheet {
    flex: 1;
    overflow: auto scroll;
    overflow-anchor: none;
    overscroll-behavior: contain;
    contain: size;
    isolation: isolate;
    background: var(--surface);
    font-size: var(--text-sm);
    cursor: default;
  }

  .extent {
    min-width: 100%;
  }

  .window {
    position: sticky;
    top: 0;
    overflow: clip;
  }

  .letters {
    z-index: 2;
    height: var(--row-height);
    background: var(--surface-sunken);
    color: var(--text-faint);
    font-size: var(--text-xs);
    line-height: calc(var(--row-height) - 1px);
    text-align: center;
    white-space: nowrap;
  }

  p {
    padding: var(--space-2) var(--space-4);
    background: var(--failed-soft);
    color: var(--failed);
  }
</style>
