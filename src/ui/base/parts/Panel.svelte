<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, note, tools, children }: { title: string; note?: string; tools?: Snippet; children: Snippet } =
    $props();
</script>

<section class="surface" aria-label={title}>
  <header class="flex-row">
    <h3>{title}</h3>
    <p class="truncate fine-print text-faint">{note}</p>
    {@render tools?.()}
  </header>
  {@render children()}
</section>

<style>
  section {
    overflow: clip;
    box-shadow: var(--shadow-small);
  }

  header {
    height: 40px;
    padding: 0 6px 0 var(--space-3);
    border-bottom: 1px solid var(--border);
  }

  p {
    flex: 1;
  }
</style>
