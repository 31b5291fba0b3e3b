<script lang="ts">
  import { acceptCompiled } from "../../features/exchange/dbt/import/accept-compiled.ts";
  import { templateOf } from "../../model/graph/references.ts";
  import type { Cell } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";

  const { cell }: { cell: Cell } = $props();
  const live = getLiveSession();
  const compiled = $derived(templateOf(cell)?.compiled);
</script>

{#if compiled}
  <div>
    <details>
      <summary>Show dbt's SQL</summary>
      <pre>{compiled.sql}</pre>
    </details>
    <Button disabled={live.readOnly} onclick={() => attempt(() => acceptCompiled(live.session, cell.id))}>
      Accept dbt's SQL
    </Button>
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: start;
    gap: var(--space-3);
    padding: 6px var(--space-3);
    font-size: var(--text-sm);
  }

  details {
    flex: 1;
    min-width: 0;
  }

  summary {
    color: var(--text-muted);
    line-height: var(--control-height);
  }

  pre {
    overflow-wrap: anywhere;
  }
</style>
