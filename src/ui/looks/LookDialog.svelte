<script lang="ts">
  import { untrack } from "svelte";
  import { FIRST_PAGE_ROWS, readPage } from "../../core/rows.ts";
  import { inheritedLook } from "../../features/looks/inherited-look.ts";
  import { ownLook } from "../../features/looks/looks.ts";
  import { setLook } from "../../features/looks/set-look.ts";
  import type { ValueFormat } from "../../model/annotations.ts";
  import { sameJson } from "../../model/canonical.ts";
  import type { TableNode } from "../../model/kinds.ts";
  import { toneOf } from "../../model/report/format-number.ts";
  import { isNumericType, isTimeType, type Column } from "../../model/table.ts";
  import { answerOf } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import FormatPicker from "../chart/FormatPicker.svelte";
  import { cellText, fullText, styleOf } from "../grid/shown.ts";

  const props: { node: TableNode; column: Column; onclose(): void } = $props();
  const { node, column } = untrack(() => props);
  const live = getLiveSession();
  const SAMPLES = 4;

  const before = ownLook(node, column);
  let label = $state(before.label ?? "");
  let format = $state.raw(before.format);
  const hasFormats = isNumericType(column.type) || isTimeType(column.type);

  const above = answerOf(() => inheritedLook(live.snapshot, node.id, column.name));
  const inherited = $derived(above.value ?? {});
  const samples = answerOf(async () => {
    const { columns, rows } = await readPage(live.snapshot, node.id, 0, FIRST_PAGE_ROWS);
    const at = columns.findIndex(({ name }) => name === column.name);
    const values = [...new Set(rows.flatMap((row) => row[at] ?? []))];
    // A negative shows the parentheses and the other colour.
    const negative = values.find((value) => value.startsWith("-")) ?? [];
    return [...new Set(values.slice(0, SAMPLES - 1).concat(negative, values))].slice(0, SAMPLES);
  });
  const style = $derived(styleOf(column, samples.value ?? [], { format: format ?? inherited.format }, live.separators));

  /** Choosing the kind of format that is inherited starts from that one. */
  function choose(next: ValueFormat | undefined): void {
    format = !format && next?.style !== "date" && next?.style === inherited.format?.style ? inherited.format : next;
  }

  function save(): void {
    const changes = {
      ...(label.trim() !== (before.label ?? "") && { label: label.trim() }),
      ...(!sameJson(format, before.format) && { format }),
    };
    if (Object.keys(changes).length > 0) setLook(live.session, node.id, column.name, changes);
  }
</script>

<Dialog
  title="Label and format of {column.name}"
  description="SQL still reads its name and its full values."
  action="Save"
  onsubmit={save}
  onclose={props.onclose}
>
  <div class="choice-row">
    <label class="field wide">
      <span>Label</span>
      <input autocomplete="off" placeholder={inherited.label ?? column.name} bind:value={label} />
    </label>
  </div>
  {#if inherited.from?.label && !label.trim()}<p class="fine-print">
      The label comes from {inherited.from.label}.
    </p>{/if}
  {#if hasFormats}
    <FormatPicker {format} type={column.type} unset={inherited.format ? "Inherited" : "Automatic"} onchange={choose} />
    {#if inherited.from?.format && !format}<p class="fine-print">The format comes from {inherited.from.format}.</p>{/if}
    {#if samples.value?.length}
      <table aria-label="Sample">
        <thead>
          <tr>
            <th scope="col">Full value</th><th scope="col">{label.trim() || (inherited.label ?? column.name)}</th>
          </tr>
        </thead>
        <tbody>
          {#each samples.value as value (value)}
            {const tone = $derived(toneOf(value, column.type, style.format))}
            <tr>
              <td class="text-muted">{fullText(value, style)}</td>
              <td class={tone}>
                {#if tone}<small>{tone}</small>{/if}
                {cellText(value, style)}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  {/if}
</Dialog>

<style>
  .wide {
    flex: 1;
  }

  table {
    width: 100%;
    table-layout: fixed;
    padding: var(--space-2) 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    border-spacing: 0;
    background: var(--surface-sunken);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 2px var(--space-3);
    text-align: right;
    overflow-wrap: anywhere;
  }

  th {
    font-weight: 600;
  }

  small {
    float: left;
    font-size: var(--text-xs);
  }

  .favourable {
    color: var(--favourable);
  }

  .adverse {
    color: var(--adverse);
  }
</style>
