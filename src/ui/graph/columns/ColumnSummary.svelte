<script lang="ts">
  import type { ColumnFacts } from "../../../features/lineage/column-facts.ts";
  import { originWords } from "./wording.ts";

  const { facts }: { facts: ColumnFacts } = $props();
  const origin = $derived(originWords(facts));
  // A bare name repeats what the line above says.
  const expressions = $derived(facts.expressions.filter((text) => text !== facts.column));
</script>

<p class="fine-print">
  <span class={["kind", facts.kind]}>{facts.kind}</span>
  {#if origin}from {origin}{/if}
</p>
{#each expressions as text (text)}<code>{text}</code>{/each}

<style>
  p {
    overflow-wrap: anywhere;
  }

  .kind {
    font-weight: 550;
  }

  .computed,
  .aggregated {
    color: var(--syntax-keyword);
  }

  .unknown {
    color: var(--stale);
  }

  code {
    display: block;
    width: fit-content;
    margin-top: 3px;
    padding: 1px 5px;
    border-radius: var(--radius-small);
    background: var(--surface-hover);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
