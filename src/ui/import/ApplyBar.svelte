<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { ImportSettings } from "../../features/sources/settings/settings.ts";
  import { isolateRuns } from "../../model/bidi.ts";
  import { messageOf, Refusal } from "../../model/refusal.ts";
  import type { LiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";
  import TaskProgress from "../base/parts/TaskProgress.svelte";
  import { summaryOf, type FilePlace } from "./account.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  interface Props {
    live: LiveSession;
    draft: ImportDraft;
    file: number;
    isApplying: boolean;
    onshow(place: FilePlace): void;
    onclose(): void;
  }

  let { live, draft, file, isApplying = $bindable(), onshow, onclose }: Props = $props();

  let refused = $state.raw<{ settings: ImportSettings; message: string; breaksCells: boolean }>();
  const refusal = $derived(refused?.settings === draft.settings ? refused : undefined);
  const planned = $derived(draft.plan?.files[file]);
  const problem = $derived(draft.problem ?? (refusal?.breaksCells ? undefined : refusal?.message));

  async function apply(): Promise<void> {
    isApplying = true;
    // Leaving a field for this button is itself a change, which is still being read.
    await draft.settled();
    const { settings, preview } = draft;
    try {
      if (!draft.isCurrent || !preview?.proposal) return;
      await draft.apply(preview, refusal?.breaksCells);
      onclose();
    } catch (error) {
      const code = error instanceof Refusal ? error.code : undefined;
      if (code !== "cancelled")
        refused = { settings, message: messageOf(error), breaksCells: code === "missing-column" };
    } finally {
      isApplying = false;
    }
  }
</script>

{#if problem}
  <Callout tone="failed" icon={CircleAlert} role="alert">{problem}</Callout>
{:else if refusal}
  <Callout tone="stale" icon={TriangleAlert} role="alert">{isolateRuns(refusal.message)}</Callout>
{/if}
<footer class="flex-row">
  <p role="status" aria-label="Account of the rows" inert={isApplying}>
    {#if planned && !draft.problem}
      {#if draft.source.files.length > 1}{planned.name}:{/if}
      {#each summaryOf(planned, draft.plan?.notices ?? []) as clause, index (index)}
        {index > 0 ? "; " : ""}{#if clause.row}<button
            class={["import-link", { warning: clause.isWarning }]}
            onclick={() => onshow(clause)}
          >
            {isolateRuns(clause.text)}
          </button>{:else}<span class={{ lead: index === 0 }}>{isolateRuns(clause.text)}</span>{/if}
      {/each}
    {/if}
  </p>
  {#if isApplying && live.task}
    <TaskProgress task={live.task} oncancel={() => live.session.cancel()} />
  {:else}
    {#if live.readOnly}<span class="fine-print">This tab is read-only, so nothing can be applied here.</span>{/if}
    {#if draft.isTouched}<Button variant="quiet" onclick={() => draft.revert()}>Undo changes</Button>{/if}
    <Button onclick={onclose}>{draft.isTouched ? "Discard" : "Close"}</Button>
    <Button
      variant={refusal?.breaksCells ? "danger" : "primary"}
      disabled={live.readOnly || isApplying || !(draft.preview ?? draft.plan) || (!draft.isReading && !draft.isCurrent)}
      onclick={() => (draft.isTouched ? apply() : onclose())}
    >
      {refusal?.breaksCells ? "Apply anyway" : "Apply"}
    </Button>
  {/if}
</footer>

<style>
  footer {
    flex: none;
    min-height: 52px;
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--border);
  }

  p {
    flex: 1;
    overflow-wrap: anywhere;
  }

  .lead {
    font-weight: 600;
  }

  .warning {
    color: var(--failed);
  }
</style>
