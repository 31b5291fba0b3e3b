<script lang="ts">
  import { hashOf } from "../address.ts";
  import { nameListParts } from "./wording.ts";

  const { names, most = 6 }: { names: readonly string[]; most?: number } = $props();
</script>

{#each nameListParts(names, most) as { text, isName }, place (place)}
  {#if isName}<a href={hashOf({ page: "node", name: text })}>{text}</a>{:else}{text}{/if}
{/each}
