<script lang="ts">
  import CircleX from "@lucide/svelte/icons/circle-x";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Snippet } from "svelte";
  import { isolateRuns } from "../../../model/bidi.ts";
  import type { Answer } from "../answer.svelte.ts";
  import Button from "./Button.svelte";
  import Notice from "./Notice.svelte";

  /** Stands in for an answer that has not come. */
  interface Props {
    answer: Answer<unknown>;
    titles: { waiting: string; cancelled: string; failed: string };
    progress?: Snippet;
    /** Said under the title while it waits. */
    children?: Snippet;
  }

  const { answer, titles, progress, children }: Props = $props();
</script>

{#snippet again()}<Button onclick={answer.retry}>Try again</Button>{/snippet}

{#if answer.isCancelled}
  <Notice icon={CircleX} title={titles.cancelled} action={again} />
{:else if answer.failure !== undefined}
  <Notice icon={CircleX} title={titles.failed} action={again}>{isolateRuns(answer.failure)}</Notice>
{:else}
  <Notice icon={LoaderCircle} title={titles.waiting} spins {children}>
    {#snippet action()}
      {@render progress?.()}
      <Button onclick={answer.cancel}>Cancel</Button>
    {/snippet}
  </Notice>
{/if}
