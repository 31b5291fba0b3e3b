<script lang="ts">
  import { onDestroy } from "svelte";
  import { questions } from "./questions.svelte.ts";

  // A question about one workspace must never be answered for another.
  onDestroy(() => questions.close());
</script>

{#each questions.current ? [questions.current] : [] as question (question)}
  {#if question.kind === "destination"}
    {#await import("./DestinationDialog.svelte") then { default: DestinationDialog }}
      <DestinationDialog {question} />
    {/await}
  {:else if question.kind === "choice"}
    {#await import("./ChoiceDialog.svelte") then { default: ChoiceDialog }}
      <ChoiceDialog {question} />
    {/await}
  {:else}
    {#await import("./MappingDialog.svelte") then { default: MappingDialog }}
      <MappingDialog {question} />
    {/await}
  {/if}
{/each}
