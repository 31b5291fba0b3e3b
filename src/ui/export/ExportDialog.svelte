<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import { differencesOf, holdsUnread, type Differences } from "../../features/exchange/bundle/handover.ts";
  import { messageOf, Refusal } from "../../model/refusal.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Dialog from "../base/parts/Dialog.svelte";
  import { saveBundle } from "./back-up.ts";
  import { hiddenColumnLines, onlyInBackup } from "./bundle-wording.ts";

  const { onclose }: { onclose(): void } = $props();
  const { session } = getLiveSession();
  let caches = $state(true);
  let purpose = $state<"backup" | "handover">();
  let differences = $state.raw<Differences>();
  let fault = $state("");

  const closing = new AbortController();
  onDestroy(() => closing.abort());
  const looked = untrack(() => differencesOf(session.snapshot, closing.signal)).then(
    (found) => {
      differences = found;
      if (onlyInBackup(found).length + hiddenColumnLines(found).length === 0) purpose ??= "backup";
    },
    (error: unknown) => (fault = `What the two differ in is not known. ${messageOf(error)}`),
  );

  async function submit(): Promise<void> {
    if (!purpose) await looked;
    if (closing.signal.aborted) return;
    if (!purpose) throw new Refusal("no-choice", "Choose Backup or Handover.");
    void saveBundle(session, { caches, handover: purpose === "handover" });
  }
</script>

{#snippet list(heading: string, lines: string[])}
  {#if lines.length > 0}
    <section aria-label={heading}>
      <strong>{heading}</strong>
      <ul>
        {#each lines as line, index (index)}<li>{line}</li>{/each}
      </ul>
    </section>
  {/if}
{/snippet}

<!-- It closes at once, which leaves the export's progress and Cancel within reach. -->
<Dialog
  title="Export bundle"
  description="One zip with the files, the SQL and the reports. Drop it on Whence in any browser to carry on there."
  action="Export"
  onsubmit={submit}
  {onclose}
>
  <div role="radiogroup" aria-label="What the bundle is for">
    <label>
      <input type="radio" name="purpose" value="backup" bind:group={purpose} />
      <span>
        Backup <small>
          For you, or to send back a period that you closed. Every file whole, and the history of runs.
        </small>
      </span>
    </label>
    <label>
      <input type="radio" name="purpose" value="handover" bind:group={purpose} />
      <span>
        Handover
        <small>
          For someone else. No history, and only the sheets that sources read, each of them whole.
          {#if differences?.workbooks.some(holdsUnread)}
            A workbook that holds more goes as a copy of their values, without formulas or formatting.
          {/if}
        </small>
      </span>
    </label>
  </div>
  <div class="facts" role="status">
    {#if differences}
      {@render list("Only in a backup", onlyInBackup(differences))}
      {@render list("Hidden columns, in both", hiddenColumnLines(differences))}
    {:else}
      <small>{fault || "Looking through the files…"}</small>
    {/if}
  </div>
  <label>
    <input type="checkbox" bind:checked={caches} />
    <span>With stored results <small>Results show at once, with no rerun. The file is larger.</small></span>
  </label>
</Dialog>

<style>
  div {
    display: grid;
    gap: var(--space-2);
  }

  .facts {
    font-size: var(--text-sm);
  }

  ul {
    padding-left: var(--space-4);
  }

  label {
    display: flex;
    align-items: start;
    gap: var(--space-2);
    padding: var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    font-weight: 500;
    cursor: pointer;
  }

  input {
    margin: 3px 0 0;
    accent-color: var(--accent);
  }

  small {
    display: block;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 400;
  }

  strong {
    font-weight: 700;
  }
</style>
