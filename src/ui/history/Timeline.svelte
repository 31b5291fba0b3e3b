<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import { KEPT_RUNS } from "../../model/history/kept.ts";
  import { counted } from "../../model/wording.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { focusHeading } from "../base/parts/focus.ts";
  import RunEntry from "./RunEntry.svelte";
  import { byDay, momentOf } from "./wording.ts";

  const STEP = 50;
  const live = getLiveSession();

  let shown = $state(STEP);
  const runs = $derived(live.runs.toReversed());
  const days = $derived(byDay(runs.slice(0, shown)));
  const pinned = $derived(runs.filter(({ pin }) => pin !== undefined));
  const count = $derived(runs.filter(({ checksOnly }) => !checksOnly).length);
  const gone = $derived(runs.reduce((sum, { goneBefore = 0 }) => sum + goneBefore, 0));
</script>

<section class="sheet" aria-label="History">
  <div class="column page-column">
    <header>
      <h2 tabindex="-1" {@attach focusHeading}>History</h2>
      <p class="text-faint">
        {#if count > 0}{counted(count, "run")}.{/if}
        Pinned runs and the latest {KEPT_RUNS} can be opened as they were. Older ones keep their record.
        {#if gone > 0}{counted(gone, "old record")} made way for newer ones.{/if}
      </p>
    </header>
    {#if pinned.length > 0}
      <nav aria-label="Pinned runs">
        {#each pinned as run (run.id)}
          <a href={hashOf({ page: "history", run: run.id })}>
            <Pin size={13} /><strong>{run.pin}</strong> <small class="text-faint">{momentOf(run)}</small>
          </a>
        {/each}
      </nav>
    {/if}
    {#each days as day, place (place)}
      <div>
        <h3>{day.title}</h3>
        <ol class="surface divided" aria-label="Runs of {day.title}">
          {#each day.runs as run (run.id)}<RunEntry {run} />{/each}
        </ol>
      </div>
    {:else}
      <p class="text-faint">
        Nothing has run yet. Run a cell in <a href={hashOf({ page: "notebook" })}>the notebook</a>.
      </p>
    {/each}
    {#if runs.length > STEP}
      <footer>
        <Button onclick={() => (shown = shown < runs.length ? shown + 2 * STEP : STEP)}>
          {shown < runs.length ? "Show earlier runs" : "Show fewer"}
        </Button>
      </footer>
    {/if}
  </div>
</section>

<style>
  .column {
    max-width: 1040px;
    padding: 20px var(--space-5) var(--space-6);
  }

  nav {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }

  nav a {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 6px var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
    text-decoration: none;
    overflow-wrap: anywhere;
  }

  nav a:hover {
    border-color: var(--accent);
  }

  small {
    font-size: var(--text-sm);
  }

  h3 {
    margin-bottom: var(--space-2);
    color: var(--text-muted);
  }

  ol {
    overflow: clip;
    list-style: none;
  }
</style>
