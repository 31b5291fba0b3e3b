<script lang="ts">
  import { workbooksIn } from "../../../features/workbook/workbooks.ts";
  import type { SourceFile } from "../../../model/recipe.ts";
  import { getLiveSession } from "../../base/live.svelte.ts";
  import { showWorkbook } from "../../base/workbook.ts";
  import DrawerFrame from "../columns/DrawerFrame.svelte";
  import { getScene } from "../columns/scene.ts";
  import { fileId } from "../drawing/shape.ts";
  import { arcPath, SHEET_ROW_HEIGHT, type SheetDrawer, type SheetEntry } from "./sheet-drawers.ts";

  const { file, drawer }: { file: SourceFile; drawer: SheetDrawer } = $props();
  const scene = getScene();
  const live = getLiveSession();
  /** The row under the pointer or the keyboard, whose arcs stand out. */
  let pointed = $state<number>();

  /** Undefined for a link to a workbook that the workspace does not have. */
  function fileOf({ name, note }: SheetEntry): SourceFile | undefined {
    if (note !== "link") return file;
    return workbooksIn(live.workspace).findLast((other) => other.name.toUpperCase() === name.toUpperCase());
  }

  function open(entry: SheetEntry, { sha256 }: SourceFile): void {
    scene.leave();
    showWorkbook(live, sha256, entry.note === "link" ? {} : { sheet: entry.name });
  }
</script>

<DrawerFrame id={fileId(file)} label="Sheets of {file.name}" height={drawer.height} rowHeight={SHEET_ROW_HEIGHT}>
  {#each drawer.entries as entry, place (place)}
    {const target = $derived(fileOf(entry))}
    {const label = $derived(entry.description + (target ? "" : " that is not in this workspace"))}
    <button
      type="button"
      class="row"
      aria-label={label}
      aria-disabled={!target}
      title={label}
      style:padding-left="{drawer.gutter + 7}px"
      onclick={() => target && open(entry, target)}
      onpointerenter={() => (pointed = place)}
      onpointerleave={() => (pointed = undefined)}
      onfocus={() => (pointed = place)}
      onblur={() => (pointed = undefined)}
    >
      <span class="truncate">{entry.name}</span>
      {#if entry.note}<span class="text-faint">{entry.note}</span>{/if}
    </button>
  {/each}
  {#if drawer.remark}<p title={drawer.remark.detail}>{drawer.remark.text}</p>{/if}
  <svg style:width="{drawer.gutter + 2}px" style:height="{drawer.height}px" aria-hidden="true">
    {#each drawer.arcs as arc (arc)}
      {const isLit = $derived(arc.from === pointed || arc.to === pointed)}
      <path d={arcPath(arc, drawer)} class={{ lit: isLit, dim: pointed !== undefined && !isLit }} />
    {/each}
  </svg>
</DrawerFrame>

<style>
  :global(.column-drawer):has(> svg) {
    position: relative;
  }

  :global(.column-drawer) > svg {
    position: absolute;
    top: 0;
    left: 2px;
    pointer-events: none;
  }

  path {
    fill: none;
    stroke: var(--line);
    stroke-width: 1.2;
  }

  .lit {
    stroke: var(--accent);
  }

  .dim {
    opacity: 0.2;
  }

  [aria-disabled="true"] {
    cursor: default;
  }
</style>
