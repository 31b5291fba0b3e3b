<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import { counted } from "../../model/wording.ts";
  import { hashOf } from "../base/address.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { focusHeading } from "../base/parts/focus.ts";
  import EntryRow from "./EntryRow.svelte";
  import { entriesOf, search, sorted, type Sort } from "./entries.ts";
  import { listViewOf } from "./view.svelte.ts";

  const COLUMNS: { by: Sort["by"]; title: string; width?: string; isNumber?: boolean }[] = [
    { by: "name", title: "Name", width: "20%" },
    { by: "state", title: "State", width: "150px" },
    { by: "rows", title: "Rows", width: "92px", isNumber: true },
    { by: "madeAt", title: "Last run", width: "142px" },
    { by: "duration", title: "Duration", width: "92px", isNumber: true },
    { by: "inputs", title: "Inputs", width: "16%" },
    { by: "description", title: "Description" },
  ];
  const ROWS_A_FRAME = 12;

  const live = getLiveSession();
  const view = listViewOf(live);
  const all = $derived(entriesOf(live.analysis));
  const found = $derived(sorted(search(all, view.query), view.sort));
  const summary = $derived.by(() => {
    if (view.query.trim()) return `${found.length} of ${all.length}`;
    const sources = all.filter(({ node }) => node.kind === "source").length;
    return `${counted(sources, "source")} · ${counted(all.length - sources, "cell")}`;
  });

  // A long list comes a few rows at a time, so that typing never waits for it, and ends whole, for Find and Tab.
  let drawn = $state(ROWS_A_FRAME);
  $effect(() => {
    if (drawn >= found.length) return;
    const frame = requestAnimationFrame(() => (drawn += ROWS_A_FRAME));
    return () => cancelAnimationFrame(frame);
  });

  function sortBy(by: Sort["by"]): void {
    drawn = ROWS_A_FRAME;
    view.sortBy(by);
  }
</script>

<section class="sheet" aria-label="Transformations">
  <div class="column">
    <header>
      <h2 tabindex="-1" {@attach focusHeading}>Transformations</h2>
      <p role="status">{summary}</p>
      <input
        class="field"
        type="search"
        aria-label="Search transformations"
        placeholder="Search names, states, inputs, descriptions"
        bind:value={view.query}
        oninput={() => (drawn = ROWS_A_FRAME)}
      />
    </header>
    <div class="frame surface">
      <table aria-label="Sources and cells">
        <thead>
          <tr>
            {#each COLUMNS as { by, title, width, isNumber } (by)}
              <th
                scope="col"
                style:width
                aria-sort={view.sort?.by !== by ? undefined : view.sort.descending ? "descending" : "ascending"}
              >
                <button type="button" class={["fine-print", { number: isNumber }]} onclick={() => sortBy(by)}>
                  {title}
                  {#if view.sort?.by === by}
                    {#if view.sort.descending}<ArrowDown size={12} />{:else}<ArrowUp size={12} />{/if}
                  {/if}
                </button>
              </th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each found.slice(0, drawn) as entry (entry.node.id)}<EntryRow {entry} />{/each}
        </tbody>
      </table>
      {#if all.length === 0}
        <p class="nothing">
          Nothing yet. Add a file or a cell in <a href={hashOf({ page: "notebook" })}>the notebook</a>.
        </p>
      {:else if found.length === 0}
        <p class="nothing">No source or cell matches “{view.query}”.</p>
      {/if}
    </div>
  </div>
</section>

<style>
  .column {
    min-width: 910px;
    max-width: 1440px;
    margin: auto;
    padding: 20px var(--space-5) var(--space-6);
  }

  header {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
    margin-bottom: var(--space-4);
  }

  header p {
    flex: 1;
    color: var(--text-faint);
  }

  input {
    width: 320px;
  }

  .frame {
    overflow: clip;
  }

  table {
    width: 100%;
    border-spacing: 0;
    table-layout: fixed;
  }

  th {
    position: sticky;
    top: 0;
    z-index: 1;
    padding: 0;
    background: var(--surface-sunken);
    box-shadow: 0 1px var(--border);
  }

  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    width: 100%;
    height: 34px;
    padding: 0 var(--space-3);
    outline-offset: -2px;
    font-weight: 550;
  }

  button:hover,
  [aria-sort] button {
    color: var(--text);
  }

  .number {
    flex-direction: row-reverse;
  }
</style>
