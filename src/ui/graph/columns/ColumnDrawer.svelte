<script lang="ts">
  import type { ShapeId } from "../drawing/shape.ts";
  import DrawerFrame from "./DrawerFrame.svelte";
  import { DRAWER_ROW_HEIGHT, PAGE_ROWS, type Drawer, type Row } from "./drawers.ts";
  import { getScene } from "./scene.ts";
  import { REACHES } from "./wording.ts";

  const { id, name, drawer }: { id: ShapeId; name: string; drawer: Drawer } = $props();
  const { columns } = getScene();

  const isChosen = ({ ref }: Row): boolean =>
    id === ref.node && columns.chosen?.node === id && columns.chosen.column === ref.column;

  function describe({ label, reach, isUnknown }: Row): string {
    return [label, isUnknown && "lineage unknown", reach && REACHES[reach].meaning].filter(Boolean).join(", ");
  }

  function turn(by: number): void {
    columns.paging.set(id, { filter: drawer.filter, page: (drawer.page + by + drawer.pages) % drawer.pages });
  }

  function step(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { key, currentTarget: row } = event;
    const next = key === "ArrowDown" ? row.nextElementSibling : key === "ArrowUp" ? row.previousElementSibling : null;
    if (!(next instanceof HTMLButtonElement)) return;
    event.preventDefault();
    next.focus({ preventScroll: true });
  }
</script>

<DrawerFrame {id} label="Columns of {name}" height={drawer.height} rowHeight={DRAWER_ROW_HEIGHT}>
  {#if drawer.isLong}
    <input
      class="nopan"
      aria-label="Find a column of {name}"
      placeholder="Find a column"
      value={drawer.filter}
      oninput={(event) => columns.paging.set(id, { page: 0, filter: event.currentTarget.value })}
    />
  {/if}
  <div style:height={drawer.isLong ? `${PAGE_ROWS * DRAWER_ROW_HEIGHT}px` : undefined}>
    {#each drawer.rows as row, place (`${place} ${id === row.ref.node ? "" : row.ref.node}`)}
      <button
        type="button"
        class="row"
        data-reach={row.reach}
        aria-label={describe(row)}
        aria-pressed={isChosen(row)}
        title={describe(row)}
        onclick={() => columns.choose(isChosen(row) ? undefined : row.ref)}
        onkeydown={step}
      >
        <span class="truncate">{row.label}</span>
        <i>{row.isUnknown || row.reach === "unknown" ? "?" : ""}</i>
      </button>
    {:else}
      <p title={drawer.problem}>{drawer.isLong ? "None matches" : "unknown"}</p>
    {/each}
  </div>
  {#if drawer.isLong}
    <div class="pager">
      <button type="button" aria-label="Previous columns" disabled={drawer.pages < 2} onclick={() => turn(-1)}>
        ‹
      </button>
      {drawer.page + 1} of {drawer.pages}
      <button type="button" aria-label="Next columns" disabled={drawer.pages < 2} onclick={() => turn(1)}>›</button>
    </div>
  {/if}
</DrawerFrame>
