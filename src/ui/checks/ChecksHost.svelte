<script lang="ts">
  import { onDestroy } from "svelte";
  import { findNode, isTableNode, type NodeId, type TableNode } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { messages } from "../base/messages.svelte.ts";
  import { checksRequest } from "./request.svelte.ts";

  const live = getLiveSession();

  function tableNode(id: NodeId | undefined): TableNode | undefined {
    const node = id === undefined ? undefined : findNode(live.workspace, id);
    return isTableNode(node) ? node : undefined;
  }

  const listed = $derived(tableNode(checksRequest.listed));
  const edited = $derived(live.readOnly ? undefined : tableNode(checksRequest.form?.node));

  function closeAll(): void {
    checksRequest.closeList();
    checksRequest.closeForm();
  }

  function unloaded(): undefined {
    closeAll();
    messages.fail("The checks could not be loaded. Reload the page.");
  }

  onDestroy(closeAll);
</script>

{#if listed}
  {#await import("./ChecksSheet.svelte").catch(unloaded) then loaded}
    {#if loaded}{#key listed.id}<loaded.default node={listed} />{/key}{/if}
  {/await}
{/if}

{#each edited && checksRequest.form ? [checksRequest.form] : [] as request (request)}
  {#await import("./CheckForm.svelte").catch(unloaded) then loaded}
    {#if loaded && edited}<loaded.default node={edited} {request} />{/if}
  {/await}
{/each}
