<script lang="ts" module>
  import { attempt } from "../base/messages.svelte.ts";

  let render = $state.raw<(text: string, topHeading: number) => string>();

  async function load(): Promise<void> {
    render ??= (await import("../../features/report/render/safe-html.ts")).safeHtml;
  }
</script>

<script lang="ts">
  const { text }: { text: string } = $props();
  void attempt(load);
</script>

<div>
  <!-- eslint-disable-next-line svelte/no-at-html-tags -- It has been through the sanitiser. -->
  {#if render}{@html render(text, 3)}{:else}<p class="plain">{text}</p>{/if}
</div>

<style>
  .plain {
    white-space: pre-line;
  }

  div {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    max-width: 80ch;
    font-size: 14px;
    line-height: 1.55;
    overflow-wrap: anywhere;
  }

  div :global {
    * {
      margin: 0;
    }

    :is(h3, h4, h5, h6) {
      font-size: inherit;
      font-weight: 600;
      line-height: 1.3;
    }

    h3 {
      font-size: var(--text-xl);
      letter-spacing: -0.015em;
    }

    h4 {
      font-size: 16px;
    }

    :is(ul, ol) {
      padding-left: var(--space-5);
    }

    a {
      color: var(--accent);
    }

    :is(pre, :not(pre) > code) {
      padding: 1px var(--space-1);
      border-radius: var(--radius-small);
      background: var(--surface-hover);
      white-space: pre-wrap;
    }

    pre {
      padding: var(--space-2) var(--space-3);
    }

    blockquote {
      padding-left: var(--space-3);
      border-left: 3px solid var(--border-strong);
      color: var(--text-muted);
    }

    hr {
      border: 0;
      border-top: 1px solid var(--border-strong);
    }

    table {
      align-self: start;
      border-collapse: collapse;
      font-variant-numeric: tabular-nums;
    }

    :is(th, td) {
      padding: 2px var(--space-2);
      border-bottom: 1px solid var(--border-strong);
    }

    th:not([align]) {
      text-align: left;
    }
  }
</style>
