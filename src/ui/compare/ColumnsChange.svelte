<script lang="ts">
  import type { ColumnChanges } from "../../features/compare/changes/columns.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { typeChangeWords, typeLabel } from "../../model/type-words.ts";
  import { counted } from "../../model/wording.ts";
  import Panel from "../base/parts/Panel.svelte";

  const { columns }: { columns: ColumnChanges } = $props();

  const lines = $derived([
    ...columns.gone.map(({ name, type }) => ({ tone: "removed", tag: "Gone", name, detail: typeLabel(type) })),
    ...columns.added.map(({ name, type }) => ({ tone: "added", tag: "Added", name, detail: typeLabel(type) })),
    ...columns.retyped.map(({ name, before, after }) => ({
      tone: "edited",
      tag: "Retyped",
      name,
      detail: typeChangeWords(before.type, after.type),
    })),
    ...columns.shared
      .filter(({ name, before }) => name !== before.name)
      .map(({ name, before }) => ({ tone: "edited", tag: "Renamed", name, detail: `from ${before.name}` })),
    ...(columns.reordered
      ? [{ tone: "edited", tag: "Moved", name: "The columns are in another order.", detail: "" }]
      : []),
  ]);
</script>

<Panel title="Columns">
  {#if lines.length === 0}
    <p class="compare-line">The same {counted(columns.shared.length, "column")}.</p>
  {:else}
    <ul class="compare-list">
      {#each lines as { tone, tag, name, detail }, i (i)}
        <li>
          <span class={["compare-tag", tone]}>{tag}</span>
          {isolateRuns(name)} <small>{isolateRuns(detail)}</small>
        </li>
      {/each}
    </ul>
  {/if}
</Panel>
