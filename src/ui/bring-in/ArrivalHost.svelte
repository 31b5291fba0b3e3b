<script lang="ts">
  import Lazy from "../base/parts/Lazy.svelte";
  import { arrival } from "./arrival.svelte.ts";
</script>

{#if arrival.shown}
  {#key arrival.shown}
    <Lazy
      what="The account of the import"
      load={() => import("./ArrivalDialog.svelte")}
      props={{ account: arrival.shown, onclose: () => (arrival.shown = undefined) }}
    />
  {/key}
{/if}
