<script lang="ts">
  import { fileLabels } from "../../model/file-names.ts";
  import { counted } from "../../model/wording.ts";
  import type { Source } from "../../model/workspace.ts";
  import FileRow from "./FileRow.svelte";

  const { source }: { source: Source } = $props();

  const MOST_UNFOLDED = 2;
  const labels = $derived(fileLabels(source.files));
  const fileCount = $derived(new Set(source.files.map(({ sha256, name }) => sha256 + name)).size);
  const summary = $derived(
    fileCount === 1
      ? `${counted(labels.length, "sheet")} of ${source.files[0].name}`
      : `${counted(fileCount, "file")}, from ${labels[0]} to ${labels.at(-1)}`,
  );
</script>

{#snippet rows()}
  {#each source.files as file, place (`${place} ${file.sha256}`)}<FileRow {source} {file} />{/each}
{/snippet}

{#if source.files.length > MOST_UNFOLDED}
  <details>
    <summary class="truncate">{summary}</summary>
    {@render rows()}
  </details>
{:else}
  {@render rows()}
{/if}

<style>
  summary {
    padding: 0 var(--space-3) var(--space-2) 14px;
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
