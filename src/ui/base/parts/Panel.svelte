<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, note, tools, children }: { title: string; note?: string; tools?: Snippet; children: Snippet } =
    $props();
</script>

<section aria-label={title}>
  <header>
    <h3>{title}</h3>
    <p class="truncate">{note}</p>
    {@render tools?.()}
  </header>
  {@render children()}
</section>

<style>
  section {
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-small);
  }

  header {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    height: 40px;
    padding: 0 6px 0 var(--space-3);
    border-bottom: 1px solid var(--border);
  }

  h3 {
    font-weight: 600;
  }

  p {
    flex: 1;
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
</style>
