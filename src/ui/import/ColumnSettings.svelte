<script lang="ts">
  import { withMerge } from "../../features/sources/settings/choices.ts";
  import { spellColumns } from "../../features/sources/settings/range.ts";
  import { positionsIn, type RecipeColumn } from "../../model/recipe.ts";
  import { typeChangeWords, typeLabel } from "../../model/type-words.ts";
  import Button from "../base/parts/Button.svelte";
  import Choose from "./Choose.svelte";
  import ColumnMenu from "./ColumnMenu.svelte";
  import NoticeLine from "./NoticeLine.svelte";
  import type { FilePlace } from "./account.ts";
  import { DATE_ORDER_CHOICES, DECIMAL_MARK_CHOICES, TYPES } from "./choices.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, file, onshow }: { draft: ImportDraft; file: number; onshow(place: FilePlace): void } = $props();

  /** A file can have 16,384 columns, and that many controls would stall the page. */
  const STEP = 100;
  let limit = $state(STEP);
  /** The column that is about to be merged into another. */
  let merging = $state<string>();

  const { plan, originals } = $derived(draft);

  function merge(column: RecipeColumn, into: number | undefined): void {
    merging = undefined;
    if (into !== undefined) draft.change((settings) => withMerge(settings, column, originals[into]));
  }

  /** The type that a change of some other setting takes from a column. */
  function formerType({ name }: RecipeColumn, now: RecipeColumn): string | undefined {
    const saved = draft.source.recipe.columns.find((column) => column.name === name);
    return saved && !saved.undecided && !now.chosen?.type && saved.type !== now.type ? saved.type : undefined;
  }
</script>

{#if plan}
  <section class="import-section" aria-label="Columns">
    <h3>Columns</h3>
    {#each originals.slice(0, limit) as original, index (original.name)}
      {const planned = $derived(plan.recipe.columns[index])}
      {const column = $derived(draft.column(original))}
      {const former = $derived(formerType(original, planned))}
      {const misfits = $derived(
        plan.notices.filter((each) => each.code === "type-misfit" && each.column === planned.name),
      )}
      <div class="column">
        <span class="letter">{spellColumns(positionsIn(plan.files[file], index)) || "–"}</span>
        <input
          class="import-field"
          aria-label="Name of {original.name}"
          value={column.name}
          spellcheck="false"
          autocomplete="off"
          onchange={({ currentTarget }) => {
            currentTarget.value = currentTarget.value.trim() || original.name;
            draft.rename(original, currentTarget.value);
          }}
        />
        <Choose
          label="Type of {original.name}"
          choices={TYPES}
          value={column.chosen?.type}
          automatic={planned.chosen?.type ? "Auto" : `Auto: ${typeLabel(planned.type)}`}
          onchoose={(type) => draft.choose(original, { type, round: undefined })}
        />
        <ColumnMenu {draft} {file} column={original} onmerge={() => (merging = original.name)} />
        <div class="more">
          {#if merging === original.name}
            <Choose
              label="Merge {original.name} into"
              choices={plan.recipe.columns.map(({ name }, at) => [at, name] as const).filter(([at]) => at !== index)}
              value={undefined}
              automatic="Merge into…"
              onchoose={(into) => merge(original, into)}
            />
          {/if}
          {#if column.chosen?.decimalMark || /^(BIGINT|DOUBLE|DECIMAL)/.test(column.chosen?.type ?? "")}
            <Choose
              label="Numbers in {original.name}"
              choices={DECIMAL_MARK_CHOICES}
              value={column.chosen?.decimalMark}
              automatic="Decimal mark: auto"
              onchoose={(decimalMark) => draft.choose(original, { decimalMark })}
            />
          {/if}
          {#if column.chosen?.dateOrder || /^(DATE|TIMESTAMP)$/.test(column.chosen?.type ?? "")}
            <Choose
              label="Dates in {original.name}"
              choices={DATE_ORDER_CHOICES}
              value={column.chosen?.dateOrder}
              automatic="Date order: auto"
              onchoose={(dateOrder) => draft.choose(original, { dateOrder })}
            />
          {/if}
          {#if former}<p>Changes {typeChangeWords(former, planned.type)}.</p>{/if}
          {#if /^(BIGINT|DECIMAL)/.test(column.chosen?.type ?? "") && (column.chosen?.round || misfits.length > 0)}
            <label>
              <input
                type="checkbox"
                checked={column.chosen?.round === true}
                onchange={({ currentTarget }) => draft.choose(original, { round: currentTarget.checked || undefined })}
              />
              Round {column.name} to fit, in later files too
            </label>
          {/if}
          {#each misfits as notice (notice)}
            <NoticeLine {notice} {onshow} />
          {/each}
        </div>
      </div>
    {/each}
    {#if originals.length > limit}
      <Button onclick={() => (limit += STEP)}>Show more columns</Button>
    {/if}
  </section>
{/if}

<style>
  .column {
    display: grid;
    grid-template-columns: 24px minmax(0, 1fr) 136px 22px;
    --control-height: 22px;
    align-items: center;
    gap: var(--space-1);
  }

  .letter {
    color: var(--text-faint);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .more {
    display: grid;
    grid-column: 2 / -1;
    gap: var(--space-1);
    margin-bottom: var(--space-1);
  }

  .more:not(:has(:global(*))) {
    display: none;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  p {
    color: var(--stale);
  }
</style>
