<script lang="ts">
  import type { ValueProfile } from "../../features/tables/view/profile.ts";
  import type { Value } from "../../model/table.ts";
  import { counted, formatCount } from "../../model/wording.ts";
  import { valueWords } from "./filter-words.ts";
  import { numberStyle } from "./numbers.ts";
  import { cellText, fullText, type ColumnStyle } from "./shown.ts";

  interface Props {
    column: ColumnStyle;
    profile: ValueProfile;
    rowCount: number;
    picked: readonly Value[];
    onpick(values: Value[]): void;
  }

  const { column, profile, rowCount, picked, onpick }: Props = $props();
  const { least, most, histogram, top } = $derived(profile);
  const style = $derived({ ...column, ...numberStyle(column, [least, most]) });
  /** Values that are ticked must read apart. */
  const areToldApart = $derived(new Set(top.map(({ value }) => value && cellText(value, style))).size === top.length);
  const tallest = $derived(Math.max(1, ...(histogram ?? top.map(({ count }) => count))));

  const shown = (value: Value, text = cellText): string => valueWords(value && text(value, style));

  function toggle(value: Value): void {
    onpick(picked.includes(value) ? picked.filter((each) => each !== value) : [...picked, value]);
  }
</script>

{#snippet fact(term: string, words: string, title = words)}
  <dt class="text-muted">{term}</dt>
  <dd class="truncate" {title}>{words}</dd>
{/snippet}

<section aria-label="Profile">
  <p class="caption">Profile of all {counted(rowCount, "row")}</p>
  <dl>
    {@render fact("Type in SQL", column.type)}
    {@render fact("NULL", formatCount(profile.nulls))}
    {#if column.type === "VARCHAR"}{@render fact("Empty text", formatCount(profile.emptyTexts))}{/if}
    {@render fact("Distinct", formatCount(profile.distinct))}
    {#if least !== null}
      {@render fact("Lowest", shown(least), shown(least, fullText))}
      {@render fact("Highest", shown(most), shown(most, fullText))}
    {/if}
  </dl>
  {#if histogram}
    <div class="histogram" role="img" aria-label="Histogram, from lowest to highest: {histogram.join(', ')} rows">
      {#each histogram as count, bin (bin)}
        <div
          title={counted(count, "row")}
          style:height={count > 0 ? `max(2px, ${(100 * count) / tallest}%)` : "0"}
        ></div>
      {/each}
    </div>
  {:else if top.length > 0}
    <div role="group" aria-label="Top values">
      <p class="caption">Top values: tick to filter</p>
      {#each top as { value, count } (value)}
        <label class="flex-row" style:--share="{(100 * count) / tallest}%">
          <input type="checkbox" checked={picked.includes(value)} onchange={() => toggle(value)} />
          <span class={["truncate", { absent: !value }]}>{shown(value, areToldApart ? cellText : fullText)}</span>
          <span class="count">{formatCount(count)}</span>
        </label>
      {/each}
    </div>
  {/if}
</section>

<style>
  section {
    font-variant-numeric: tabular-nums;
  }

  .caption {
    margin-bottom: var(--space-1);
    color: var(--text-faint);
    font-size: var(--text-xs);
    font-weight: 550;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px var(--space-3);
    margin-bottom: var(--space-3);
  }

  dd {
    text-align: right;
  }

  .histogram {
    display: flex;
    align-items: flex-end;
    gap: 2px;
    height: 56px;
    border-bottom: 1px solid var(--line);

    div {
      flex: 1;
      border-radius: 2px 2px 0 0;
      background: var(--accent);
      opacity: 0.75;
    }
  }

  label {
    height: 22px;
    margin-top: 2px;
    padding: 0 6px;
    border-radius: var(--radius-small);
    background: linear-gradient(to right, var(--accent-soft) var(--share), transparent var(--share));
    cursor: pointer;
  }

  input {
    margin: 0;
    accent-color: var(--accent);
  }

  .absent {
    color: var(--text-muted);
    font-style: italic;
  }

  .count {
    margin-left: auto;
    color: var(--text-muted);
  }
</style>
