<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import X from "@lucide/svelte/icons/x";
  import type { Viewable } from "../../core/viewable.ts";
  import { narrows, withFilter, type ViewSettings } from "../../features/tables/view/settings.ts";
  import { counted, formatCount } from "../../model/wording.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import SaveTableMenu from "../export/SaveTableMenu.svelte";
  import FindField from "./FindField.svelte";
  import NodeButtons from "./NodeButtons.svelte";
  import SelectionTotals from "./SelectionTotals.svelte";
  import type { GridControl } from "./control.svelte.ts";
  import { filterWords } from "./filter-words.ts";
  import { ask, isPairSelected, QUESTIONS, questionsAbout } from "./questions.ts";
  import { FOOTER_HEIGHT } from "./scrolling.ts";
  import { cellCount, cornersOf } from "./selection.ts";
  import type { ColumnStyle } from "./shown.ts";

  const { control, viewable }: { control: GridControl; viewable: Viewable } = $props();
  const settings = $derived(control.view.settings);
  const live = getLiveSession();
  const active = $derived(control.area && cornersOf(control.area)[0]);
  /** The likeliest about one selected value, or two. */
  const question = $derived.by(() => {
    if (isPairSelected(live, control, viewable)) return "difference";
    if (!control.area || cellCount(control.area) !== 1) return undefined;
    return questionsAbout(live, control, viewable, control.area.columns.start).at(0);
  });

  const styleOf = (column: string): ColumnStyle | undefined => control.styles.find(({ name }) => name === column);

  function remove(change: (settings: ViewSettings) => ViewSettings): void {
    control.focus();
    void attempt(() => control.arrange(change));
  }

  function cancel(): void {
    control.focus();
    control.cancel();
  }

  function openValueMenu({ currentTarget }: { currentTarget: HTMLElement }): void {
    if (!control.selection) return;
    const { row, column } = control.selection.focus;
    control.openPopup({ row: Math.max(row, 0), column }, currentTarget.getBoundingClientRect());
  }
</script>

{#snippet chip(words: string, change: (settings: ViewSettings) => ViewSettings)}
  <button type="button" class="chip" aria-label="Remove: {words}" title={words} onclick={() => remove(change)}>
    <span class="truncate">{words}</span><X size={11} />
  </button>
{/snippet}

<div class="footer" style:min-height="{FOOTER_HEIGHT + 1}px">
  <FindField {control} name={viewable.name} />
  {#if settings.sort}
    {const words = $derived(
      `${styleOf(settings.sort.column)?.label ?? settings.sort.column} ${settings.sort.descending ? "descending" : "ascending"}`,
    )}
    {@render chip(words, (now) => ({ ...now, sort: undefined }))}
  {/if}
  {#each settings.filters as filter (filter.column)}
    {@render chip(filterWords(filter, styleOf(filter.column)), (now) => withFilter(now, filter.column, undefined))}
  {/each}
  <span aria-live="polite">
    {#if narrows(settings)}{formatCount(control.rowCount)} of {counted(viewable.info.rowCount, "row")}{/if}
  </span>
  {#if control.next}
    <span class="busy">
      <LoaderCircle size={12} class="spin" /><Button variant="quiet" onclick={cancel}>
        Stop sorting and filtering
      </Button>
    </span>
  {/if}
  <div class="end">
    <SelectionTotals {control} />
    {#if active && question}
      <Button
        class="question"
        variant="quiet"
        icon={QUESTIONS[question].icon}
        onclick={() => ask(live, question, control, viewable, active)}
      >
        {QUESTIONS[question].label}
      </Button>
    {/if}
    {#if control.area}
      <Button
        variant="quiet"
        icon={Ellipsis}
        aria-label="Menu of the selected value"
        title="Menu of the selected value"
        aria-haspopup="menu"
        onclick={openValueMenu}
      />
    {/if}
    {#if viewable.node !== undefined && !live.readOnly}<NodeButtons id={viewable.node} name={viewable.name} />{/if}
    <SaveTableMenu {viewable} {settings} />
  </div>
</div>

<style>
  .footer {
    --control-height: 24px;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
    /* Over the last row's own line, so that there is one line whether or not a row ends here. */
    position: relative;
    margin-top: -1px;
    padding: 2px 6px;
    border-top: 1px solid var(--border);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  .chip {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    max-width: 240px;
    height: 20px;
    padding: 0 6px 0 var(--space-2);
    border-radius: 10px;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: var(--text-xs);
    font-weight: 500;

    &:hover {
      color: var(--accent-hover);
    }
  }

  .busy,
  .end {
    display: flex;
    align-items: center;
    gap: 2px;
  }

  /* Most changes are over before this shows. */
  .busy {
    animation: wait 0.3s step-end;
  }

  @keyframes wait {
    from {
      width: 0;
      overflow: hidden;
    }
  }

  .end {
    margin-left: auto;
  }

  .end > :global(.button.question) {
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
