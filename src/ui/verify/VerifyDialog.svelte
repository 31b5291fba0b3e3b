<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import { headline, verificationText } from "../../features/verify/as-text.ts";
  import type { Verification, Verified } from "../../features/verify/finding.ts";
  import { verify } from "../../features/verify/verify.ts";
  import { answerOf } from "../base/answer.svelte.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import WideDialog from "../base/parts/WideDialog.svelte";
  import VerifiedLine from "./VerifiedLine.svelte";

  const { onclose }: { onclose(): void } = $props();
  const live = getLiveSession();
  const FIRST: Verified["state"][] = ["different", "unknown", "same"];

  let settled = $state.raw<Verified[]>([]);
  let copying = $state("");
  const answer = answerOf((signal) =>
    verify(live.snapshot, { signal, onresult: (result) => (settled = [...settled, result]) }),
  );
  const { value: verification, failure } = $derived(answer);

  const isGoing = $derived(!verification && failure === undefined);
  const task = $derived(live.task?.kind === "verify" ? live.task : undefined);
  const results = $derived(
    verification?.results.toSorted((a, b) => FIRST.indexOf(a.state) - FIRST.indexOf(b.state)) ?? settled,
  );

  async function copy(outcome: Verification): Promise<void> {
    try {
      await navigator.clipboard.writeText(verificationText(outcome));
      copying = "Copied.";
    } catch {
      copying = "The browser did not allow copying. Select the text above instead.";
    }
  }
</script>

<WideDialog
  title="Verify"
  description="Rebuilds every source and cell from the original files, evaluates their checks, and compares with what is stored. Nothing in the workspace changes."
  width={680}
  interactOutsideBehavior="ignore"
  {onclose}
>
  <p class={["outcome", verification && results[0]?.state]} role="status">
    {#if verification}{headline(verification)}
    {:else if isGoing}{task ? "Rebuilding…" : "Waiting for the job in progress…"}
    {:else}Verifying stopped. {failure}{/if}
  </p>
  {#if isGoing}
    <label class="flex-row">
      <progress value={task?.fraction ?? 0}></progress><span class="truncate fine-print">
        {task?.label ?? "Verifying"}
      </span>
    </label>
  {/if}
  {#if results.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <ul class="divided" aria-label="Results" tabindex="0">
      {#each results as result (result.id)}<VerifiedLine {result} />{/each}
    </ul>
  {/if}
  <footer class="flex-row">
    <span class="fine-print" aria-live="polite">{copying}</span>
    {#if verification}<Button icon={Copy} onclick={copy.bind(null, verification)}>Copy as text</Button>{/if}
    <Button variant={isGoing ? "plain" : "primary"} onclick={() => (isGoing ? answer.cancel() : onclose())}>
      {isGoing ? "Cancel" : "Close"}
    </Button>
  </footer>
</WideDialog>

<style>
  .outcome {
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius);
    background: var(--surface-hover);
    font-weight: 600;
  }

  .same {
    background: var(--fresh-soft);
    color: var(--fresh);
  }

  .different {
    background: var(--failed-soft);
    color: var(--failed);
  }

  .unknown {
    background: var(--stale-soft);
    color: var(--stale);
  }

  span {
    flex: 1;
  }

  progress {
    flex: 1;
    accent-color: var(--accent);
  }

  ul {
    min-height: 0;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    list-style: none;
  }
</style>
