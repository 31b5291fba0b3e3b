<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Funnel from "@lucide/svelte/icons/funnel";
  import { typeLabel } from "../../model/type-words.ts";
  import type { GridColumn } from "./columns.ts";
  import type { GridControl } from "./control.svelte.ts";
  import { covers, HEADER_ROW } from "./selection.ts";

  interface Props {
    columns: readonly GridColumn[];
    control?: GridControl;
    activeId?: string;
  }

  const { columns, control, activeId }: Props = $props();
  const settings = $derived(control?.view.settings);
  const focus = $derived(control?.selection?.focus);
</script>

<div role="rowgroup">
  <div class="grid-line" role="row" aria-rowindex={1}>
    <div class="grid-gutter" role="columnheader" aria-colindex={1}><span class="visually-hidden">Row</span></div>
    {#each columns as { index, name, type, label, left, width, isNumeric } (index)}
      {const sort = $derived(settings?.sort?.column === name ? settings.sort : undefined)}
      {const isFiltered = $derived(settings?.filters.some(({ column }) => column === name))}
      {const active = $derived(focus?.row === HEADER_ROW && focus.column === index)}
      {const marked = $derived(control?.area && covers(control.area.columns, index))}
      {const flows = $derived(control?.excerpt?.marked.includes(index))}
      {const caption = $derived(control?.excerpt?.captions[index])}
      <div
        id={active ? activeId : undefined}
        class={["grid-slot", { numeric: isNumeric, active, marked, flows }]}
        role="columnheader"
        aria-label="{label === undefined ? name : `${label} (${name})`} {caption ?? typeLabel(type)}{flows
          ? ', flows into the figure'
          : ''}{isFiltered ? ', filtered' : ''}"
        aria-colindex={index + 2}
        aria-sort={sort && (sort.descending ? "descending" : "ascending")}
        title={[label, name, type].filter(Boolean).join("\n")}
        style:left="{left}px"
        style:width="{width}px"
      >
        <div class="name truncate">{label ?? name}</div>
        <div class="below">
          <div class={["type truncate", { caption, code: !caption && label !== undefined }]}>
            {caption ?? (label === undefined ? typeLabel(type) : name)}
          </div>
          {#if control}
            <button
              type="button"
              class={{ set: sort || isFiltered }}
              tabindex="-1"
              aria-label="Menu of column {name}"
              aria-haspopup="dialog"
              title="Sort, filter and profile (Alt+↓)"
              onclick={({ currentTarget }) =>
                control.openPopup(
                  { row: HEADER_ROW, column: index },
                  currentTarget.parentElement?.getBoundingClientRect(),
                )}
            >
              {#if isFiltered}<Funnel size={11} />{/if}
              {#if sort?.descending}<ArrowDown size={12} />{:else if sort}<ArrowUp size={12} />{/if}
              {#if !sort && !isFiltered}<ChevronDown size={12} />{/if}
            </button>
          {/if}
        </div>
        {#if control}<div class="grip" data-grip title="Drag to resize (Alt+Shift+← or →)"></div>{/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .grid-line {
    z-index: 2;
    height: var(--header-height);
    border-bottom-color: var(--border-strong);
    background: var(--surface-sunken);
  }

  .name {
    margin-top: 4px;
    font-weight: 600;
    line-height: 17px;
  }

  .below {
    display: flex;
    align-items: center;
    justify-content: space-between;
    height: 18px;
  }

  .numeric .below {
    flex-direction: row-reverse;
  }

  .type {
    color: var(--text-faint);
    font: 10px / 14px var(--font-sans);
  }

  .code {
    font-family: var(--font-mono);
  }

  .caption {
    color: var(--text-muted);
    font: 600 var(--text-xs) / 14px var(--font-sans);
  }

  .grid-line > .flows {
    background: var(--accent-soft);
    box-shadow: inset 0 2px var(--accent);
    color: var(--accent);

    .type {
      color: inherit;
    }
  }

  .grid-line > .flows.active {
    box-shadow: inset 0 0 0 2px var(--accent);
  }

  button {
    display: flex;
    flex: none;
    align-items: center;
    height: 18px;
    margin-inline: -4px;
    padding: 0 var(--space-1);
    border-radius: var(--radius-small);
    color: var(--line);

    &:hover {
      background: var(--border);
      color: var(--text);
    }

    &.set {
      background: var(--accent-soft);
      color: var(--accent);
    }
  }

  .grip {
    position: absolute;
    inset: 0 0 0 auto;
    width: 6px;
    cursor: col-resize;
    touch-action: none;

    &:hover {
      border-right: 2px solid var(--accent);
    }
  }
</style>
