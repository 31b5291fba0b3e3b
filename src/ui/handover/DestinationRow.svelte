<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import X from "@lucide/svelte/icons/x";
  import { onDestroy } from "svelte";
  import { messageOf, Refusal } from "../../model/refusal.ts";
  import type { LiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import { fileSize } from "../base/parts/wording.ts";
  import { downloadFile } from "../export/download.ts";
  import type { Destination } from "./destinations.ts";

  const { destination, live }: { destination: Destination; live: LiveSession } = $props();
  const id = $props.id();

  let isGoing = $state(false);
  let saved = $state.raw<{ file: File; notCarried: readonly string[] }>();
  let failure = $state("");
  let isWanted = false;

  const task = $derived(live.task?.kind === "export" ? live.task : undefined);
  // A session's cancel stops every job, so an export starts only when there is no other.
  const mustWait = $derived(!isGoing && live.task !== null);

  async function save(): Promise<void> {
    if (mustWait) return;
    [isGoing, isWanted, saved, failure] = [true, true, undefined, ""];
    try {
      const { blob, fileName, notCarried } = await destination.write(live.session);
      if (!isWanted) return;
      saved = { file: new File([blob], fileName, { type: blob.type }), notCarried };
      downloadFile(saved.file);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "cancelled")) failure = messageOf(error);
    } finally {
      isGoing = isWanted = false;
    }
  }

  function cancel(): void {
    if (isWanted && live.task?.kind === "export") void live.session.cancel();
    isWanted = false;
  }

  // With the dialog gone, nothing would say what the file lacks.
  onDestroy(cancel);
</script>

<section aria-labelledby={id}>
  <header>
    <div>
      <h3 {id}>{destination.name}</h3>
      <p>{destination.what}</p>
      <p class="fine-print">{destination.holds}</p>
    </div>
    <Button
      icon={isGoing ? X : Download}
      aria-label="{isGoing ? 'Cancel' : 'Save'} {destination.name}"
      aria-disabled={mustWait}
      title={mustWait ? "Wait for the job in progress" : undefined}
      onclick={() => (isGoing ? cancel() : save())}
    >
      {isGoing ? "Cancel" : "Save"}
    </Button>
  </header>
  {#if isGoing}
    <label class="fine-print">
      {#if task?.fraction == null}<progress></progress>{:else}<progress value={task.fraction}></progress>{/if}
      <span class="truncate">{task?.label ?? "Starting"}</span>
    </label>
  {/if}
  <div role="status">
    {#if saved}
      <p class="note saved">Saved {saved.file.name} ({fileSize(saved.file.size)}).</p>
      {#if saved.notCarried.length > 0}
        <div class="note lacking">
          <h4 id="{id}-lacking">Not carried</h4>
          <ul aria-labelledby="{id}-lacking">
            {#each saved.notCarried as line, at (at)}<li>{line}</li>{/each}
          </ul>
        </div>
      {/if}
    {/if}
  </div>
  {#if failure}<p class="note failure" role="alert">{failure}</p>{/if}
</section>

<style>
  section {
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  header,
  label {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-3);
  }

  h3,
  h4 {
    margin: 0;
    font-size: inherit;
    font-weight: 600;
  }

  label {
    margin-top: var(--space-2);
  }

  label > * {
    flex: 1;
    accent-color: var(--accent);
  }

  .note {
    margin-top: var(--space-2);
    padding: 6px var(--space-3);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }

  .saved {
    background: var(--fresh-soft);
    color: var(--fresh);
  }

  .lacking {
    background: var(--stale-soft);
  }

  .failure {
    background: var(--failed-soft);
    color: var(--failed);
  }

  ul {
    padding-left: var(--space-4);
  }
</style>
