<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    /** The region's name for screen readers. */
    label: string;
    title?: string;
    summary?: string;
    tools?: Snippet;
    children: Snippet;
  }

  const { label, title = label, summary, tools, children }: Props = $props();
</script>

<section aria-label={label}>
  <header>
    <h2>{title}</h2>
    <p class="truncate fine-print text-faint">{summary}</p>
    {@render tools?.()}
  </header>
  <div>{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template: 40px minmax(0, 1fr) / minmax(0, 1fr);
    height: 100%;
  }

  header {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding: 0 var(--space-3) 0 var(--space-4);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  p {
    flex: 1;
    margin-left: var(--space-2);
  }

  div {
    position: relative;
    isolation: isolate;
  }

  @media (width < 480px) {
    header {
      gap: 0;
      padding-right: var(--space-1);
    }

    p {
      visibility: hidden;
      margin: 0;
    }

    header :global(.button:not(.square)) {
      padding: 0 5px;
    }
  }
</style>
