<script lang="ts">
  import { untrack } from "svelte";
  import type { DbtImport } from "../../features/exchange/dbt/import/import.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { counted, listed } from "../../model/wording.ts";
  import Button from "../base/parts/Button.svelte";
  import WideDialog from "../base/parts/WideDialog.svelte";

  const props: { account: DbtImport; onclose(): void } = $props();
  const { project, workspace, counts, waiting, cannotRun, notCarried } = untrack(() => props.account);
  const brought = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  const holdings = listed(brought);
</script>

<WideDialog
  title="Brought in {project}"
  description="“{workspace}” now has {holdings}. Nothing has been run yet."
  width={620}
  onclose={props.onclose}
>
  {#if waiting.length + cannotRun.length + notCarried.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <section aria-label="What is missing" tabindex="0">
      {#if waiting.length > 0}
        <h3>Waiting for a file</h3>
        <p><strong>{waiting.join(", ")}</strong></p>
        <p>The project has no data for these. Drop a file on a source's card, and the cells below it can run.</p>
      {/if}
      {#if cannotRun.length > 0}
        <h3>Cannot run</h3>
        <ul>
          {#each cannotRun as { name, reason } (name)}<li><strong>{name}</strong>: {isolateRuns(reason)}</li>{/each}
        </ul>
      {/if}
      {#if notCarried.length > 0}
        <h3>Not carried</h3>
        <ul>
          {#each notCarried as line, place (place)}<li>{line}</li>{/each}
        </ul>
        <p>This list is kept as a note at the top of the notebook.</p>
      {/if}
    </section>
  {/if}
  <footer><Button variant="primary" onclick={props.onclose}>Close</Button></footer>
</WideDialog>

<style>
  section {
    display: grid;
    gap: var(--space-1);
    min-height: 0;
    padding: var(--space-3);
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  h3 {
    font-size: inherit;
  }

  h3:not(:first-child) {
    margin-top: var(--space-3);
  }

  p,
  ul {
    color: var(--text-muted);
  }

  ul {
    padding-left: var(--space-4);
  }

  strong {
    color: var(--text);
    font-weight: 500;
  }

  footer {
    display: flex;
    justify-content: end;
  }
</style>
