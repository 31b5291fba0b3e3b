<script lang="ts">
  import KeyRound from "@lucide/svelte/icons/key-round";
  import type { DiffPage, RowPlace } from "../../features/compare/rows.ts";
  import { isFloatType, isNumericType, type Value } from "../../model/table.ts";
  import { formatCount } from "../../model/wording.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { watchLooks } from "../base/looks.svelte.ts";
  import { cellText, changeTexts, fullText, styleOf, type ColumnStyle } from "../grid/shown.ts";
  import DiffValue from "./DiffValue.svelte";

  const { page, label, node, columnCount }: { page: DiffPage; label: string; node: NodeId; columnCount: number } =
    $props();
  const columns = $derived(page.columns.slice(0, columnCount));

  const sides = $derived((["before", "after"] as const).filter((side) => page.rows[0]?.[side]));
  const live = getLiveSession();
  const lookOf = watchLooks(() => [node]);
  const styles = $derived(
    columns.map((column, i) => {
      const values = page.rows.map((row) => row.values[i].value);
      const { label, format } = lookOf(node, column.name);
      // Rows are told apart by their keys, which a format could make alike.
      return styleOf(column, values, { label, format: column.isKey ? undefined : format }, live.separators);
    }),
  );
  const inFull = (value: Value, style: ColumnStyle): string => (value === null ? "NULL" : fullText(value, style));
  /** The one file that all the page's rows of a side come from. */
  const soleFiles = $derived(
    sides.map((side) => {
      const names = new Set(page.rows.map((row) => row[side]?.file));
      return names.size === 1 ? [...names][0] : undefined;
    }),
  );

  const noun = (place: RowPlace | undefined): string => (place?.file === undefined ? "Row" : "Sheet row");
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="scroll" role="group" aria-label={label} tabindex="0">
  <table aria-label={label}>
    <thead>
      <tr>
        {#each sides as side, i (side)}
          <th scope="col" class="place">
            {noun(page.rows[0][side])}
            {side}
            {#if soleFiles[i]}<small class="truncate" title={soleFiles[i]}>{soleFiles[i]}</small>{/if}
          </th>
        {/each}
        {#each columns as column, i (column.name)}
          <th scope="col" title={styles[i].label && column.name} class={{ number: isNumericType(column.type) }}>
            {#if column.isKey}<KeyRound size={11} role="img" aria-label="Key" />{/if}
            {styles[i].label ?? column.name}
            {#if column.edits > 0}<small>{formatCount(column.edits)} changed</small>{/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each page.rows as row, at (at)}
        <tr>
          {#each sides as side, i (side)}
            <td class="place">
              {row[side]?.row}
              {#if !soleFiles[i] && row[side]?.file}in {row[side].file}{/if}
            </td>
          {/each}
          {#each row.values.slice(0, columnCount) as { value, was }, i (i)}
            {const style = $derived(styles[i])}
            {const hasMore = $derived(style.format || isFloatType(style.type))}
            {const full = $derived([...(was === undefined ? [] : [was]), value].map((each) => inFull(each, style)))}
            <td class={{ number: isNumericType(style.type) }} title={hasMore ? full.join(" → ") : undefined}>
              {#if was === undefined}
                <span><DiffValue value={value && cellText(value, style)} /></span>
              {:else}
                {const texts = $derived(changeTexts(was, value, style))}
                <del><DiffValue value={texts[0]} /></del>
                <span role="img" aria-label="became">→</span>
                <ins><DiffValue value={texts[1]} /></ins>
              {/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .scroll {
    position: relative;
    overflow-x: auto;
    outline-offset: -2px;
  }

  table {
    width: max-content;
    border-collapse: collapse;
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    max-width: 440px;
    padding: var(--space-1) var(--space-3);
    border: solid var(--border);
    border-width: 0 1px 1px 0;
    text-align: left;
    vertical-align: top;
    overflow-wrap: anywhere;
  }

  th {
    background: var(--surface-sunken);
    font-weight: 600;
  }

  small {
    display: block;
    max-width: 180px;
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 400;
  }

  .number,
  .number small {
    max-width: none;
    text-align: right;
  }

  .place {
    background: var(--surface-sunken);
    color: var(--text-muted);
    white-space: nowrap;
  }

  td > * {
    white-space: pre-wrap;
  }

  del,
  ins {
    padding: 1px 3px;
    border-radius: var(--radius-small);
  }

  del {
    background: var(--failed-soft);
    color: var(--failed);
    /* A line through it would hide a minus. */
    text-decoration: none;
  }

  ins {
    background: var(--fresh-soft);
    color: var(--fresh);
    font-weight: 600;
    text-decoration: none;
  }
</style>
