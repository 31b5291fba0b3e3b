<script lang="ts" generics="Answer">
  import CircleX from "@lucide/svelte/icons/circle-x";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { onMount, type Snippet } from "svelte";
  import { isolateRuns } from "../../model/bidi.ts";
  import { messageOf, Refusal } from "../../model/refusal.ts";
  import Button from "../base/parts/Button.svelte";
  import Notice from "../base/parts/Notice.svelte";

  interface Props {
    /** The signal aborts on Cancel, and when the answer leaves the screen. */
    ask(life: AbortSignal): Promise<Answer>;
    titles: { waiting: string; cancelled: string; failed: string };
    progress?: Snippet;
    children: Snippet<[Answer]>;
  }

  const { ask, titles, progress, children }: Props = $props();

  let answer = $state.raw<Answer>();
  let failure = $state.raw<{ error: unknown }>();
  let life = new AbortController();

  function start(): void {
    life = new AbortController();
    failure = undefined;
    ask(life.signal).then(
      (found) => (answer = found),
      (error: unknown) => (failure = { error }),
    );
  }

  onMount(() => {
    start();
    return () => life.abort();
  });
</script>

{#snippet again()}<Button onclick={start}>Try again</Button>{/snippet}

{#if answer}
  {@render children(answer)}
{:else if failure?.error instanceof Refusal && failure.error.code === "cancelled"}
  <Notice icon={CircleX} title={titles.cancelled} action={again} />
{:else if failure}
  <Notice icon={CircleX} title={titles.failed} action={again}>{isolateRuns(messageOf(failure.error))}</Notice>
{:else}
  <Notice icon={LoaderCircle} title={titles.waiting} spins>
    {#snippet action()}
      {@render progress?.()}
      <Button onclick={() => life.abort()}>Cancel</Button>
    {/snippet}
  </Notice>
{/if}
