<script lang="ts">
  import { onDestroy } from "svelte";
  import { messages } from "../base/messages.svelte.ts";
  import { verifyRequest } from "./request.svelte.ts";

  function unloaded(): undefined {
    verifyRequest.close();
    messages.fail("Verify could not be loaded. Reload the page.");
  }

  onDestroy(verifyRequest.close);
</script>

{#if verifyRequest.isOpen}
  {#await import("./VerifyDialog.svelte").catch(unloaded) then loaded}
    {#if loaded}<loaded.default onclose={verifyRequest.close} />{/if}
  {/await}
{/if}
